"""How the lines look that reports and database tools put among the rows. Case does not matter."""

UNDERLINE = r"[-=+ ]*[-=][ +]*[-=][-=+ ]*"
COUNT = r"\d[\d,.]* (rows?|records?|record\(s\)|row\(s\)|lines|items|stores)"
# Those of sqlcmd, psql, SQL*Plus and Db2, and plainer ones.
ROW_COUNT = rf"\(?{COUNT}( affected| selected)?[.)]?|(row|record)s?( count)?: *\d+|Completion time: .*"
TOTAL = rf"(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?)[ :*]*(\(?({COUNT}|\d+)\)?)?"
# A name may be like this too, so it counts only on a line that has nothing else.
LOOSE_TOTAL = r"(.* )?(sub)?totals?\b.*"
ANY = "|".join([UNDERLINE, ROW_COUNT, TOTAL, LOOSE_TOTAL, "-"])
