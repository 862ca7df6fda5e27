package upgrade_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hasp/e2e/binary"
)

var release = flag.String("release", "", "record this version's database under that name, as make fixture does")

func TestMain(m *testing.M) { binary.Main(m) }

func TestRecordRelease(t *testing.T) {
	if *release == "" {
		t.Skip("make fixture runs this")
	}
	install := binary.New(t, "HASP_SECRET_KEY="+secretKey, "HASP_PASSWORD="+password)
	install.Start("demo", "--units", "20").Stop()
	m := manifest{Token: install.Run("token", "add", "Fixture", "--scopes", "units:read"), Migrations: checksums(t), MadeAt: time.Now().UTC()}
	backup := filepath.Join(t.TempDir(), "hasp.db")
	install.Run("backup", backup)
	m.Rows = countRows(t, backup)
	m.Contents = contentsOf(t, open(t, install.Dir, m.MadeAt))

	database, err := os.ReadFile(backup)
	must(t, err)
	var packed bytes.Buffer
	packer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	must(t, err)
	_, err = packer.Write(database)
	must(t, err)
	must(t, packer.Close())
	described, err := json.MarshalIndent(m, "", "  ")
	must(t, err)

	dir := filepath.Join("testdata", *release)
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, databaseFile), packed.Bytes(), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, manifestFile), append(described, '\n'), 0o644))
}
