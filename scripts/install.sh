# shellcheck shell=sh
# The functions with which scripts/test and scripts/test-long install what they need.

on_path() {
	command -v "$1" >/dev/null
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# apt_install PACKAGE... installs Debian packages, if there are any and this machine has apt.
# It makes three attempts, each with a fresh index, because a mirror can time out
# or replace a package after we have read its index, and another apt can hold the lock.
apt_install() {
	[ $# -gt 0 ] && on_path apt-get || return 0
	echo "$0: about to install these packages with apt-get, through sudo unless you are root: $*"
	for attempt in 1 2 3; do
		# The update also fails when an unrelated source is down, so its status decides nothing.
		as_root apt-get -o Acquire::Retries=3 update -qq || true
		as_root env DEBIAN_FRONTEND=noninteractive apt-get -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120 \
			install -qq -y --no-install-recommends "$@" >/dev/null && return
		echo "$0: attempt $attempt of 3 to install $* has failed" >&2
		[ "$attempt" = 3 ] || sleep 20
	done
	return 1
}

# required WHAT ends the run for lack of a program.
required() {
	echo "$0: the tests need $1; install it, and run this again" >&2
	exit 2
}

is_installed() {
	[ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# require_packages PACKAGE... installs those of some Debian packages that this machine lacks, or ends the run.
require_packages() {
	on_path apt-get || required "Debian, with the packages $*"
	missing=$(for package; do is_installed "$package" || echo "$package"; done | xargs)
	# shellcheck disable=SC2086 # Each package is one argument.
	apt_install $missing || required "$missing"
}

# download_arm64_kernel FILE stores Debian's kernel for arm64 in a file. apt gets an index and
# a list of packages of its own for that, so it needs no root and changes nothing on this machine.
download_arm64_kernel() (
	apt=$(mktemp -d)
	trap 'rm -rf "$apt"' EXIT
	mkdir -p "$apt/lists/partial" "$(dirname "$1")"
	cd "$apt" || exit
	touch status
	cat >config <<-END
		APT::Architecture "arm64";
		APT::Architectures { "arm64"; };
		APT::Sandbox::User "$(id -un)";
		Acquire::Retries "3";
		Dir::State::lists "$apt/lists";
		Dir::State::status "$apt/status";
		Dir::Cache "$apt";
		#clear APT::Update;
	END
	for attempt in 1 2 3; do
		apt-get -c config update -qq || true
		package=$(apt-cache -c config depends linux-image-cloud-arm64 | sed -n 's/ *Depends: \(linux-image-\)/\1/p')
		apt-get -c config download -qq "$package" &&
			dpkg-deb --extract ./*.deb files &&
			cp files/boot/vmlinuz-* "$1.partial" &&
			mv "$1.partial" "$1" &&
			return
		[ "$attempt" = 3 ] || sleep 20
	done
	return 1
)
