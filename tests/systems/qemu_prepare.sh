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
/usr/sbin/modprobe -a ext4 loop nfsd nfsv3
mount -t ext4 /dev/vda /srv

mkdir /srv/share
chown user:user /srv/share
printf 'test\ntest\n' | smbpasswd -s -a user
smbd --daemon

# The server grants no lock in its first seconds, so it starts early, with the shortest such time.
mkdir -p /srv/export /run/rpcbind /var/lib/nfs/sm /var/lib/nfs/sm.bak
touch /var/lib/nfs/etab /var/lib/nfs/rmtab
/usr/bin/mount -t nfsd nfsd /proc/fs/nfsd
echo 10 | tee /proc/fs/nfsd/nfsv4gracetime >/proc/sys/fs/nfs/nlm_grace_period
rpcbind
rpc.statd --no-notify
exportfs -i -o rw,insecure,no_root_squash,no_subtree_check,fsid=1 127.0.0.1:/srv/export
rpc.mountd
rpc.nfsd 2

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
for client in nfs1 nfs2; do
    mkdir "/mnt/$client"
    mount.nfs 127.0.0.1:/srv/export "/mnt/$client" -o vers=3,tcp,nosharecache,actimeo=1
done
