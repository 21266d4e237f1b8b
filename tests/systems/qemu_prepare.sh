# shellcheck shell=sh
# Runs in the guest of qemu.sh, and makes the mounts that are listed there.

for module in /boot/*.ko; do
    insmod "$module"
done
for tag in host packages; do
    mkdir "/$tag"
    mount -t 9p -o ro,cache=loose,msize=512000 "$tag" "/$tag"
done
mount -t overlay -o lowerdir=/host:/packages usr /usr
mkdir -p /srv /run/samba /var/lib/samba/private /var/log/samba /var/cache
ln -s /run /var/run
hostname guest
ip link set lo up

# BusyBox's shell prefers its own commands to those on the PATH.
/usr/sbin/modprobe -a ext4 loop
mount -t ext4 /dev/vda /srv

mkdir /srv/share
chown user:user /srv/share
printf 'test\ntest\n' | smbpasswd -s -a user
smbd --daemon

for type in vfat exfat btrfs; do
    truncate -s 200M "/srv/$type.image"
    "/usr/sbin/mkfs.$type" "/srv/$type.image" >/dev/null
    mkdir -p "/mnt/$type"
    /usr/bin/mount -t "$type" -o loop "/srv/$type.image" "/mnt/$type"
done

until netstat -ltn | grep -q ':445 '; do
    sleep 0.2
done
for client in one two; do
    mkdir "/mnt/$client"
    mount.cifs //127.0.0.1/share "/mnt/$client" -o user=user,pass=test,nosharesock
done
