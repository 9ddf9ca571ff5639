package secret_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wring/wring/internal/secret"
	"github.com/wring/wring/internal/seeded"
)

// fake makes a value at run time, so that scanners find no secret in this file.
func fake(n int) string { return strings.Repeat("Fk3q", n)[:n] }

// marked returns texts with their secrets between « and ».
func marked() []string {
	begin, end := "-----BEGIN RSA PRIV"+"ATE KEY-----", "-----END RSA PRIV"+"ATE KEY-----"
	line := "«" + fake(64) + "»"
	return []string{
		"id «AK" + "IA" + strings.ToUpper(fake(16)) + "» used",
		"«gh" + "p_" + fake(36) + "»,«github_" + "pat_" + fake(60) + "»",
		"«gl" + "pat-" + fake(20) + "». «xo" + "xb-1-2-" + fake(24) + "»",
		"(«sk-" + "ant-api03-" + fake(90) + "») «sk" + "-" + fake(48) + "» «sk_" + "live_" + fake(24) + "»",
		"?k=«AI" + "za" + fake(35) + "»&«np" + "m_" + fake(36) + "» «py" + "pi-AgE" + fake(80) + "»",
		`"a\n«ey` + "J" + fake(20) + "." + fake(30) + "." + fake(40) + `»"`,
		"curl -H 'Authorization: Bearer «FAKE123»' host",
		"> proxy-authorization: basic «" + fake(10) + "==»\r\n",
		`{"Authorization":["Token «` + fake(12) + `»"]} map[Authorization:[Bearer «` + fake(9) + "»]]",
		"sent Bearer «" + fake(30) + "» upstream",
		"Cookie: sid=«abc; theme=dark»\r\nSet-Cookie: sid=«abc»; Path=/",
		"postgres://app:«p@ss»@db:5432/x redis://:«hunter»@cache",
		"DB_PASSWORD=«a&b;c»\r\nexport API_KEY='«" + fake(8) + "»'\nNPM_TOKEN=«abcdefgh»",
		"AWS_SECRET_ACCESS_KEY=«/" + fake(39) + "»\naws_secret_access_key = «" + fake(40) + "»",
		`{"password": "«a\"b»", "clientSecret":"«` + fake(9) + `»", "user": "x"}`,
		`"{\"api_key\": \"«` + fake(12) + `»\"}"`,
		"db:\n  password: «swordfish»\n  token: «" + fake(20) + "»\n",
		"app.yml:3:password: «hunter2»",
		"login --password «hunter2» --api-key=«" + fake(9) + "» --token \"«" + fake(9) + "»\"",
		"GET /cb?access_token=«" + fake(20) + "»&x=1 Server=x;Password=«hunter»;Port=1",
		"cfg['secret'] => '«hunter»'",
		"//registry.example/:_authToken=«" + fake(20) + "»",
		"\x1b[34m\"password\"\x1b[0m: \x1b[32m\"«hunter2»\"\x1b[0m API_\x1b[1;31m\x1b[KKEY\x1b[m=\x1b[1m«ab\x1b[0m12cd»\x1b[0m",
		begin + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + line + "\r\n" + line + "\r\n«ab==»\r\n" + end + "\r\nafter\n",
		"+" + begin + "\n+" + line + "\n+«ab==»\n+" + end,
		"  1\t" + begin + "\n  2\t" + line + "\ncut off\n",
		`"private_key": "` + begin + `\n` + line + `\n«ab==»\n` + end + `\n"`,
		begin + " " + line + " «ab==» " + end,

		"token = lexer.next()\npassword = getpass()\nsecret := cfg.Secret\nf(password=password, token=tok1)",
		"PASSWORD=$PASS API_KEY=${KEY} TOKEN=$(cat f) SECRET=%SECRET% password: {{ .pw }} token=%s",
		"password: ***\nsecret: true\npassword: string\nPassword: password,\npassword: Option<String>\npassword=<hidden>",
		"max_tokens=4096 token: 12345678 \"input_tokens\": 12 unexpected token: ';' token=IDENT",
		"PWD=/srv/app OLDPWD=/srv PASSWORD_FILE=/run/pw GOOGLE_CREDENTIALS=/etc/key1.json",
		"--- PASS: TestX1 (0.1s)\nPASS: test12345\npasswd: unchanged\nif password == \"x1y\" {",
		"--password string   the password\n--token TOKEN\nEnter password: again\n\"password\": \"Your password\"",
		"Authorization: Bearer $TOKEN\nAuthorization: Bearer <token>\nthe Bearer scheme; Authorization: required",
		"https://host:8080/a@b ssh://git@host/x https://u:${PW}@host task-" + fake(30) + " sk-learn-is-a-long-name-v2",
		"arn:aws:secretsmanager:eu:1:secret:name-Ab1cD2 \"nextToken\": \"" + fake(30) + "\" SAE_PASSWORD = 0x115",
		`{"encryptionKey": "arn:aws:kms:eu:1:key/a1", "ClientToken": "` + fake(20) + `"}`,
		"print(\"password: \" + pw + \"!\")\nAPI_KEY=your-key-here\nconst tokenKey = \"access_token\"",
		"if head == \"" + begin + "\" {\n\treturn parse(x)\n}\n-----BEGIN PUBLIC KEY-----\n" + fake(64),
	}
}

func unmark(text string) string { return strings.NewReplacer("«", "", "»", "").Replace(text) }

func TestFind(t *testing.T) {
	for _, want := range append(marked(), printed()...) {
		text := unmark(want)
		got := text
		for _, r := range slices.Backward(secret.Find(text)) {
			got = got[:r[0]] + "«" + got[r[0]:r[1]] + "»" + got[r[1]:]
		}
		if got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
		if masked := secret.Mask(text, secret.Find(text)); secret.Find(masked) != nil {
			t.Errorf("found a secret in masked text %q", masked)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range append(marked(), printed()...) {
		f.Add(unmark(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, r := range secret.Find(text) {
			if r[0] < end || r[1] <= r[0] || strings.Contains(text[r[0]:r[1]], "\n") {
				t.Fatalf("range %v after %d in %q", r, end, text)
			}
			end = r[1]
		}
	})
}

func TestMask(t *testing.T) {
	got := secret.Mask("abcdef\r\n\ngh ij", [][2]int{{12, 99}, {4, 11}, {-3, 1}, {3, 5}, {2, 2}, {9, 7}})
	if want := "[secret]bc[secret]\r\n\n[secret] [secret]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMaskHidesExactlyTheRanges(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("[A-Z\n]{0,30}").Draw(t, "text")
		offset := rapid.IntRange(-3, 35)
		ranges := rapid.SliceOf(rapid.Custom(func(t *rapid.T) [2]int {
			return [2]int{offset.Draw(t, "start"), offset.Draw(t, "end")}
		})).Draw(t, "ranges")
		var want []byte
		for i, c := range []byte(text) {
			if c == '\n' || !slices.ContainsFunc(ranges, func(r [2]int) bool { return r[0] <= i && i < r[1] }) {
				want = append(want, c)
			}
		}
		parts := strings.Split(secret.Mask(text, ranges), secret.Placeholder)
		if strings.Join(parts, "") != string(want) || len(parts)-1 != len(secret.Normalize(text, ranges)) {
			t.Fatalf("got %q, want %q", parts, want)
		}
	})
}

// BenchmarkFind shows linear time on hostile input: each unit's speed is alike at both sizes.
func BenchmarkFind(b *testing.B) {
	for name, unit := range map[string]string{
		"log":    "2026-01-02T03:04:05Z INFO worker=7 GET /api/v1/items/8841 status=200 took=12ms cache=miss\n",
		"names":  "token",
		"values": "token=(",
		"quotes": `password=\'secret="`,
		"prefix": "sk-eyJ-",
		"urls":   "://a:",
		"pem":    "-----BEGIN PRIV" + "ATE KEY-----a ",
		"colour": "\x1b[1;\x1b[m",
		"flags":  `curl -u \"a mysql -p' -`,
		"kinds":  "  kind: Secret\n data:\n\"},\"kind\":\"Secret",
		"phrase": "<token>api_key a@tcp(&sig=name: password\n",
		"signed": "-Signature=",
		"header": "cookie:a=$authorization:",
	} {
		for label, size := range map[string]int{"100KB": 1e5, "1MB": 1e6} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(name+"/"+label, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					secret.Find(text)
				}
			})
		}
	}
}

func TestEveryKnownProgramsPasswordIsFound(t *testing.T) {
	for flag, programs := range map[string]string{
		"-u a:": "curl", "-p": "mysql,mysqldump,mysqladmin,mysqlimport,mysqlcheck,mysqlsh,mariadb,mariadb-dump,mariadb-admin",
		"-p ": "sshpass,mongo,mongosh,mongodump,mongorestore,docker login,oc login", "-a ": "redis-cli,valkey-cli", "-P ": "sqlcmd",
	} {
		for program := range strings.SplitSeq(programs, ",") {
			for _, gap := range []string{" ", " --verbose \\\n  "} {
				if got, want := secret.Hide("ls -a\n"+program+gap+flag+"hunter2\n"), "ls -a\n"+program+gap+flag+"[secret]\n"; got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		}
	}
}
