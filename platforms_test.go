package minwidth

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

// Checking types from source finds what a system or a processor lacks, in far less time than compiling for it.
func TestEveryPackageTypeChecksOnOtherPlatforms(t *testing.T) {
	const fromSource = packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax
	for _, system := range []string{"windows", "darwin"} {
		env := append(os.Environ(), "GOOS="+system, "GOARCH=arm64", "CGO_ENABLED=0")
		all, err := packages.Load(&packages.Config{Context: t.Context(), Mode: fromSource, Env: env}, "./...")
		require.NoError(t, err, system)
		require.NotEmpty(t, all, system)
		for p := range packages.Postorder(all) {
			assert.Empty(t, p.Errors, "%s on %s/arm64", p.PkgPath, system)
		}
	}
}
