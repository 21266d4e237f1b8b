#!/usr/bin/env bash
# Runs a command on a CPU with AVX-512, which Bochs emulates. guest.sh has the rules.
#
# Usage: avx512.sh DIRECTORY COMMAND
#
# The guest has only BusyBox, libc and libm. CPU_MODEL=corei7_skylake_x lacks VPCLMULQDQ.
#
# It needs Debian's bochs, bochsbios, bochs-term, vgabios, genisoimage and cpio.
# shellcheck source=tests/systems/guest.sh
. "$(dirname "$0")/guest.sh"

if [[ ! -d $packages ]]; then
    unpack linux-image-cloud-amd64 isolinux syslinux-common
    keep_unpacked
fi

make_root
cp -L /lib64/ld-linux-x86-64.so.2 root/lib64
cp -L /lib/x86_64-linux-gnu/lib{c,m}.so.6 root/lib

mkdir iso
pack_root >iso/initrd
cp "$packages"/boot/vmlinuz-* iso/vmlinuz
cp "$packages"/usr/lib/{ISOLINUX/isolinux.bin,syslinux/modules/bios/ldlinux.c32} iso
# Linux rejects Bochs's XSAVE layout unless these features are hidden.
hidden=xsaves,xsavec,pku,fsrm
echo "default /vmlinuz initrd=/initrd $kernel_options nokaslr clearcpuid=$hidden" >iso/isolinux.cfg
genisoimage -quiet -o boot.iso -b isolinux.bin -c boot.cat \
    -no-emul-boot -boot-load-size 4 -boot-info-table iso

cat >bochsrc <<END
cpu: model=${CPU_MODEL:-tigerlake}, ips=100000000, reset_on_triple_fault=0
megs: 512
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
display_library: term
speaker: enabled=0
sound: driver=dummy
panic: action=fatal
log: bochs.log
END
printf '%s\n' continue quit >debugger.rc

# Bochs exits with 1 when the guest powers off.
TERM=dumb timeout -s KILL "$GUEST_SECONDS" bochs-bin -q -f bochsrc -rc debugger.rc \
    </dev/null >bochs.out 2>&1 || true
exit_as_guest
