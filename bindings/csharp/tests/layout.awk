# Turns sinew.h into a C program that prints each struct's size and each field's offset.
BEGIN { print "#include <stddef.h>\n#include <stdio.h>\n#include <sinew.h>\nint main(void) {" }
/^typedef struct .* \{$/ { name = $3; printf "printf(\"%s %%zu\\n\", sizeof(%s));\n", name, name; next }
/^\}/ { name = "" }
name != "" && /;$/ && $1 != "//" {
    field = $NF
    gsub(/^\*+|\[.*|;/, "", field)
    printf "printf(\"%s.%s %%zu\\n\", offsetof(%s, %s));\n", name, field, name, field
}
END { print "}" }
