package hugepages

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

// buffer is allocated before any collection could move the heap's free memory.
var buffer []byte

func TestMain(m *testing.M) {
	buffer = make([]byte, 8<<20)
	m.Run()
}

func TestTheHeapReusesTheAdvisedMemory(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	mappings, err := os.ReadFile("/proc/self/smaps")
	require.NoError(t, err)
	address, holds := uintptr(unsafe.Pointer(&buffer[len(buffer)/2])), false
	for line := range strings.Lines(string(mappings)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &from, &to); err == nil {
			holds = from <= address && address < to
		}
		if holds && strings.HasPrefix(line, "VmFlags:") {
			require.Contains(t, strings.Fields(line), "hg")
			return
		}
	}
	t.Fatal("no mapping holds the buffer")
}
