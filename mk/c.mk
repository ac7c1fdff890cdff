.PHONY: c-check

# Establishes the error of each C function on every float32, runs networks under every compiler, and
# times them. It needs Debian's g++, clang, gcc-arm-none-eabi, gcc-arm-linux-gnueabihf,
# libc6-dev-armhf-cross and qemu-user. STRIDE=101 takes only a sample of the floats.
c-check:
	C_CHECK=1 nice go test -count=1 -timeout 0 -v ./c99
