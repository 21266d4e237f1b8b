#!/boot/busybox sh
# shellcheck shell=sh
# The first process of a guest. It runs /prepare if there is one, and then /command.
/boot/busybox mkdir /busybox
/boot/busybox --install -s /busybox
export PATH=/usr/bin:/usr/sbin:/busybox

mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
ln -s /proc/self/fd /dev/fd

if [ ! -e /prepare ] || sh -e /prepare; then
    hash -r
    echo GUEST-BEGIN
    (cd /payload && sh /command </dev/null)
    echo "GUEST-END $?"
fi
sleep 1 # The serial port is still sending.
/busybox/poweroff -f
