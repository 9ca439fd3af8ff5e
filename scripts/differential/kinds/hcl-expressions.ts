// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are HCL's interpolations
/** Random HCL expressions. Most are of the type that their place wants, so that few cases simply fail. */
import type { Chance } from '../chance.js';

/**
 * What each capital may turn into: N a number, I a small whole one, S a string, B a bool, L a list, M a map,
 * V any of those, and the rest the strings of one subject. The first of each pair holds no further capital.
 */
const GRAMMAR: Record<string, readonly [leaves: string, others?: string]> = {
  I: ['0 ; 1 ; 2 ; 3 ; 5 ; 8 ; -1 ; -2 ; "2"'],
  N: [
    '0 ; 1 ; 7 ; -3 ; 10 ; 255 ; 0.1 ; 0.5 ; 2.5 ; 1.005 ; 99.95 ; 1e6 ; 1e21 ; 1e-5 ; 123456.789 ; 1e200 ; port ; ratio ; big ; "12" ; "1.50"',
    `@N + @N ; @N - @N ; @N * @N ; @N / @N ; @N % @N ; (@N + @N) ; -@N ; (@B ? @N : @V) ; abs(@N) ; ceil(@N) ; floor(@N) ; max(@N, @N)
    ; min(@L...) ; pow(@N, @I) ; pow(@N, 0.5) ; pow(@N, @N) ; log(@N, @N) ; signum(@I) ; parseint(@S, 16) ; parseint("-1z", 36) ; parseint("Zz", 62)
    ; length(@V) ; length(@L) / length(@S) ; sum([@N, @N]) ; sum(@L) ; index(@L, @V) ; tonumber(@S) ; timecmp(@T, @T) ; range(9)[@I] / length(@S)`,
  ],
  S: [
    String.raw`"" ; "a" ; "b" ; "ab" ; "a,b,,c" ; " two words " ; "o'clock x_y-z" ; "10" ; "true" ; "é" ; "e\u0301👍🏽" ; "ßİΣǆᾳა" ; "a\r\nb\n\n"
    ; "<&>\"\\\t" ; "/a/b.c/" ; "../x//y" ; "aGk=" ; "a+%41" ; "\u2028\u0085\u007f" ; " x\n y " ; "#a: b\n" ; name ; motd`,
    `"@{@V}" ; "a@{@S} @{@N}" ; "%{ if @B }y%{ else }@{@S}%{ endif }" ; "%{ for k, v in @V }@{k}=@{v},%{ endfor }" ; (@B ? @S : @V)
    ; upper(@S) ; lower(@S) ; title(@S) ; strrev(@S) ; chomp(@S) ; trimspace(@S) ; trim(@S, @S) ; trimprefix(@S, @S) ; trimsuffix(@S, @S)
    ; indent(@I, @S) ; substr(@S, @I, @I) ; join(@S, @L) ; replace(@S, @S, @S) ; replace(@S, "/@{@R}/", @P) ; tostring(@V) ; format(@F, @V)
    ; format(@F, @N) ; format(@F, @N) ; format(@F, @S) ; format("%[2]v %v %[1]v", @V, @V, @V) ; jsonencode(@V) ; yamlencode(@V) ; yamlencode([@M, @S])
    ; yamlencode({(@S) = join(" ", [for n in range(25) : @S])}) ; base64encode(@S) ; base64decode(@S) ; urlencode(@S) ; urldecode(@S) ; md5(@S)
    ; base64sha256(@S) ; sha1(@S) ; uuidv5("url", @S) ; textencodebase64(@S, "UTF-16BE") ; textdecodebase64(@S, "utf-16le") ; basename(@S)
    ; dirname(@S) ; cidrhost(@C, @N) ; cidrhost(@C, @I) ; cidrnetmask(@C) ; cidrsubnet(@C, @I, @I) ; formatdate(@D, @T) ; timeadd(@T, @U)
    ; coalesce(@V, @S) ; templatestring("$\${a}-", {a = @V})`,
  ],
  B: [
    'true ; false ; tls ; "true" ; "0"',
    `@V == @V ; @N == @N ; @L != @L ; @N < @N ; @N >= @N ; (@B && @B) ; (@B || @B) ; (@B && @V) ; (@V || @B) ; !@B ; can(@V) ; contains(@L, @V)
    ; alltrue([@B, @V]) ; anytrue(@L) ; startswith(@S, @S) ; endswith(@S, @S) ; strcontains(@S, @S) ; tobool(@V) ; cidrcontains(@C, @C)`,
  ],
  L: [
    '[] ; ["b", "a", "b"] ; [10, 9, 1.5] ; ["a", 1, true] ; [null, "", "x"] ; [[1], [2, 3]] ; ports ; users',
    `[@V] ; [@V, @V] ; [@S, @S, @S] ; [@N, @N] ; [@M, @M] ; [@L, @L] ; tolist(@L) ; toset(@L) ; toset(@L) ; (@B ? @L : @L) ; [for k, v in @V : [k, v]]
    ; [for v in @L : v if v != @V] ; [for v in @L : @V if @B] ; @V[*] ; @L[*].name ; @L.*.groups[0] ; @L[*].groups[0] ; concat(@L, @L) ; flatten(@L)
    ; distinct(@L) ; compact(@L) ; sort(@L) ; reverse(@L) ; slice(@L, @I, @I) ; chunklist(@L, @I) ; coalescelist(@L, @L) ; keys(@M) ; values(@M)
    ; range(@I) ; range(@I, @N, @N) ; split(@S, @S) ; formatlist("%v:%v", @V, @V) ; setunion(@L, @L) ; setintersection(@L, @L) ; setsubtract(@L, @L)
    ; setproduct(@L, @L) ; matchkeys(@L, @L, @L) ; regexall(@R, @S) ; cidrsubnets(@C, @I, @I, 4) ; csvdecode(@Q)`,
  ],
  M: [
    '{} ; {a = 1} ; {b = "x", a = 2} ; {a = ["x"], b = ["x", "y"]} ; {a = null} ; tags ; users[0]',
    `{a = @V} ; {a = @V, (@S) : @V} ; {a = @M, b = @M} ; tomap(@M) ; tomap(@M) ; (@B ? @M : @M) ; merge(@M, @M) ; merge(@M, @V) ; zipmap(@L, @L)
    ; transpose(@M) ; {for k, v in @V : k => v} ; {for k, v in @L : @S => v... if @B}`,
  ],
  V: [
    'null ; nothing ; 1 ; "a" ; true ; [] ; {}',
    `@N ; @N ; @S ; @S ; @B ; @L ; @L ; @M ; @M ; (@B ? @V : @V) ; (@B ? null : @V) ; @L[@I] ; @M[@S] ; @M.a ; @L.0 ; try(@V, @V) ; lookup(@M, @S, @V)
    ; lookup(@M, "a") ; element(@L, @I) ; one(@L) ; coalesce(@V, @V) ; regex(@R, @S) ; jsondecode(jsonencode(@V)) ; jsondecode(@S)
    ; yamldecode(yamlencode(@V)) ; yamldecode(@Y) ; yamldecode(@S)`,
  ],
  R: [
    String.raw`"" ; "a*" ; "\\w+" ; "(a)|(b)" ; "(?P<x>.)(?P<y>,)?" ; "(?i)\\bT" ; "^|$" ; "(?m)^." ; "\\pL" ; "[[:space:]]+" ; "(?=a)" ; "(.)\\1" ; "(?s).*?b"`,
  ],
  P: ['"" ; "-" ; "[$0]" ; "$1x" ; "$${1}x$2" ; "$x$$" ; "$"'],
  C: [
    '"10.1.2.3/16" ; "10.1.0.0/30" ; "0.0.0.0/0" ; "255.255.255.0/24" ; "010.0.0.0/8" ; "fd00:0:0:1::/62" ; "::/0" ; "10.1.0.7" ; "1.2.3.4/33"',
  ],
  T: [
    `"2024-02-29T00:05:09Z" ; "1969-12-31T12:00:00.75-03:30" ; "0099-07-04T23:59:59+00:00" ; "2023-02-29T00:00:00Z" ; "2024-01-01"
    ; "2024-01-01T1:00:00Z" ; "2024-01-01T01:00:00,5Z" ; "2024-01-01T01:00:00+24:00" ; "2024-01-01T01:00:60Z"`,
  ],
  U: ['"0" ; "1h30m" ; "-1.5h" ; "250ms" ; "+.5s" ; "1d" ; "5" ; "-1ns" ; "9999999h" ; "1µs"'],
  D: [
    `"YYYY-MM-DD'T'hh:mm:ssZ" ; "EEE, D MMM YY H:m:s aa ZZZ" ; "EEEE MMMM HH AA ZZZZ ZZZZZ" ; "h 'o''clock' ''" ; "YYY" ; "'a" ; "'a''" ; "''''é"`,
  ],
};

const PIECES: Record<string, readonly string[]> = {
  Q: ['a', 'b', ',', ',', '\n', '\n', '\r\n', '"', '"x,\n"', '""', ' '],
  Y: [
    'a: ',
    'b: ',
    '- ',
    '\n',
    '\n  ',
    '<<: ',
    '&x ',
    '*x',
    '{a: 1}',
    '[y, "n", ~]',
    '|-\n  ',
    "'1'",
    '!!str ',
    '1',
    '0x1F',
    '-',
    '.5',
    'e3',
    '_',
    'off',
    '2001-1-2',
    'T3:4:5Z',
    ' 3:4:5',
    '---\n',
    '.inf',
  ],
};

function verb(chance: Chance): string {
  const sizes = chance.choice(['', '', '8', '3']) + chance.choice(['', '', '.0', '.2', '.', '.12']);
  return `"%${chance.text('0#-+ ', 2)}${sizes}${chance.choice('vvssqtdbxXoffeEgG')}|"`;
}

export function randomExpression(chance: Chance, kind: string, depth: number): string {
  if (kind === 'F') return verb(chance);
  if (kind in PIECES) return JSON.stringify(chance.text(PIECES[kind], 7));
  const [leaves, others] = GRAMMAR[kind];
  const choices =
    others && (depth > 0 ? chance.maybe(0.85) : kind === 'V' && chance.maybe(0.7)) ? others : leaves;
  return chance
    .choice(choices.split(/\s+; /))
    .replaceAll('@{', () => '${')
    .replace(/@([A-Z])/g, (_, inner) => randomExpression(chance, inner, depth - 1));
}
