"""The smallest pieces of a formula: numbers, commands, signs, wide gaps and a few bare words."""

import re

# Words that are typed with no command. A space that is asked for tells them from a product of letters.
_SPACE = r"\\[ ,;:]|\\q?quad|~"
_JOINING_WORD = (
    r"(?:where|with|when|for|and|or|if|then|since|otherwise|s\.t\.|subject\\[ ,;]\s*to)"
    rf"(?=\s*(?:{_SPACE}))|otherwise"
)
_OPTIMUM = r"argm(?:in|ax)(?![A-Za-z])|(?:min|max)(?=\s*(?:[_(]|\\\{|\\left|\\limits))"
DECIMAL_COMMA = r"0\{,\}[0-9]+|[0-9]+\{,\}(?:[0-9]{4,}|[0-9]{1,2}(?![0-9]))"

LEXEME = re.compile(
    rf"(?<![A-Za-z_^])(?:{_JOINING_WORD}|{_OPTIMUM})|"
    r"(?:(?:~|\\[; ]) ?){4,}|(?:\\; ?){3}(?=\s*\w\s*\\in\b)|(?:\\, ?){6,}|"
    r"(?:(?:~|\\[;:, ]|\\enspace) ?){2,5}(?=\([\d.]+\)\s*(?:$|\\\\))|(?:\\enspace ?){2,}|"
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\s*\[-?[\d.]+\s*(?:pt|em|ex|mm|cm|in)\])?|\\[a-zA-Z]+|\\[\s\S]?"
    r"|(?:1|[0-9]\.[0-9]+)e-?[0-9]{1,2}(?![0-9.])"
    rf"|{DECIMAL_COMMA}"
    r"|\.\.\.+|[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+|:=|=:|<=+>|=+>|<=|>=|\S"
)
