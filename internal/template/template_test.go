package template

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wring/wring/internal/seeded"
)

func TestScan(t *testing.T) {
	for _, c := range []struct {
		line, want string
		kinds      []Kind
	}{
		{"2027-01-02T10:00:00.123Z took 4.5ms", "#Z took #ms", []Kind{Time, Duration}},
		{"job 7f3a9c21 on 10.0.0.7:8080", "job # on #", []Kind{ID, ID}},
		{"id 123e4567-e89b-12d3-a456-426614174000", "id #", []Kind{ID}},
		{"worker3   read 12/40", "worker# read #/#", []Kind{Number, Number, Number}},
	} {
		var s Scanner
		shape, fields := s.Scan(c.line)
		var kinds []Kind
		for _, f := range fields {
			kinds = append(kinds, f.Kind)
		}
		if got := strings.ReplaceAll(string(shape), string(Hole), "#"); got != c.want || !slices.Equal(kinds, c.kinds) {
			t.Errorf("%q: got %q with %v", c.line, got, kinds)
		}
	}
}

func FuzzFields(f *testing.F) {
	f.Add("a1b22 10:00:00,5 0xff 1.2.3 -ab12-")
	f.Fuzz(func(t *testing.T, line string) {
		end := 0
		for _, field := range new(Scanner).Fields(line) {
			if field.Start < end || field.End <= field.Start || field.End > len(line) {
				t.Fatalf("field %v after %d", field, end)
			}
			end = field.End
		}
	})
}

func TestSkeleton(t *testing.T) {
	if got, want := string(AppendSkeleton([]byte("7"), "/19:é 2027-01-02 a5 b9")), "7/00:é 0000-00-00 a0 b0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinesOfOneSkeletonScanAlike(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		line := rapid.StringOfN(rapid.RuneFrom([]rune("00129xxaf:.-T s")), 0, 24, -1).Draw(t, "line")
		twin := []byte(line)
		for i, c := range twin {
			if isDigit(c) {
				twin[i] = rapid.ByteRange('0', '2').Draw(t, "digit")
			}
		}
		var a, b Scanner
		shapeA, fieldsA := a.Scan(line)
		shapeB, fieldsB := b.Scan(string(twin))
		if slices.Equal(AppendSkeleton(nil, line), AppendSkeleton(nil, string(twin))) && (!slices.Equal(shapeA, shapeB) || !slices.Equal(fieldsA, fieldsB)) {
			t.Fatalf("%q and %q", line, twin)
		}
	})
	if slices.Equal(AppendSkeleton(nil, "xx 0x16"), AppendSkeleton(nil, "xx 2x16")) {
		t.Error("an address and a size have one skeleton")
	}
}
