# Reads a VCD file. Prints each signal's name as GTKWave spells it, or with -v watch=NAME, the cycle
# and the value of each change of the signal whose name ends so.
$1 == "$scope" { scopes[++depth] = $3 }
$1 == "$upscope" { depth-- }
$1 == "$var" {
    name = ""
    for (i = 1; i <= depth; i++) name = name scopes[i] "."
    name = name $5
    if (watch == "") print name ($3 > 1 ? $6 : "")
    else if (substr(name, length(name) - length(watch)) == "." watch) code = $4
}
$1 == "$enddefinitions" { if (watch == "") exit; body = 1 }
body && /^#/ { cycle = substr($1, 2) / 10 }
body && /^[01]/ && substr($1, 2) == code "" { print cycle, substr($1, 1, 1) }
body && /^b/ && $2 == code "" { print cycle, decoded(substr($1, 2)) }

# Text if it is wide, and otherwise hexadecimal.
function decoded(bits,    unit, text, at, value, bit) {
    unit = length(bits) > 64 ? 8 : 4
    for (at = 1; at <= length(bits); at += unit) {
        value = 0
        for (bit = at; bit < at + unit; bit++) value = 2 * value + substr(bits, bit, 1)
        text = text sprintf(unit == 8 ? "%c" : "%x", value)
    }
    sub(/ +$/, "", text)
    return text
}
