"""What the usual words of business documents mean, so that a few examples serve many languages.

These are only features. How much each meaning counts for a field is learnt from the sheet.
"""

import re
from functools import lru_cache

# Without case or accents. A stem may stand inside a word, unless \b says otherwise. A phrase is
# taken out first, since "total including tax" is no tax.
_PHRASES = {
    "gross": r"\b(?:in[ck]l\w*|with|after|con) (?:of )?(?:vat|tax|gst|mwst|ust|btw|moms|iva)\b"
    r"|\b(?:amount|total|balance) due\b(?! by)|\bnet+o? a pa[yg]\w+",
    "net": r"\b(?:ex\w*|before|without|hors|ohne|sin) (?:vat|tax\w*|gst|mwst|ust|btw|moms|iva)\b"
    r"|\bsub total|\bsous total|\btaxable",
    "due": r"\b(?:pay\w*|settle|regler|pagar\w?|betal\w+) "
    r"(?:by|before|avant|antes|entro|voor|senast)",
    "customer": r"\b(?:bill|billed|invoice|invoiced|sold|facturar?e?|adresse) (?:to|a)\b"
    r"|^(?:to|aa?n)$|\brechnungs(?:adr|anschr|empf)\w*|\bfact?uuradres|\bbilling address",
    "supplier": r"\b(?:issued|sold) by\b|\b(?:pay|payable|remit) to\b|^(?:from|v[ao]n)$",
    "date": r"\btax point\b",
    "invoice": r"\b(?:tax|vat|sales|commercial) invoice|\b(?:fee|credit) note",
    "order": r"\bp o\b|\b(?:your|customer|client|uw|votre|v|vs|ihre?|ert?) "
    r"(?:ref|po\b|order|zeich)\w*",
    "registration": r"\b(?:vat|tax|gst|btw|ust|tva|company) (?:reg|id|n[or]\b|num|intra)\w*"
    r"|\bp iva",
}
_STEMS = {
    "invoice": r"invoic|\binv\b|\bbill\b|rechnung|fa[ck]?t+u+r|beleg|\blasku|szamla"
    r"|\bdocu?ment|receipt|honora",
    "number": r"#|\bn[ro]?\b|numb|num+er|\bnum\b|\bref|\bid\b|nr\b|cislo|kenmerk",
    "date": r"\bdat[aeou]|datum|dato\b|fecha|issue|\beme?[is]s|ausgestellt|wystaw|tarih|tarikh",
    "due": r"\bdue\b|fallig|zahlbar|zahlungsziel|echeance|\bvenc|verval|scadenz|for+fal|platn"
    r"|\buntil\b|\bbis\b|\blimite|\blater\b|spatest|uiter[ls]",
    "total": r"\btota|gesamt|\bsumm|\bsom+e|razem|celkem|jumlah|toplam|yhteensa",
    "amount": r"amount|betrag|bedrag|montant|import[eo]\b|belo[pb]|kwota|wartosc|\bvalor",
    "gross": r"gross|brutt?o|\bttc\b|\bin[ck]l|grand|payable|\bpay\b|payer|pagar|betal[ae]|zaplat"
    r"|\bend[bs]|\bzahl(?:en|betrag)",
    "net": r"\bnet|\bsubto|zwischen|\bht\b|\bex[ck]l|imponib",
    "tax": r"\btax|\bvat\b|\b[ghps]st\b|mwst|\bust\b|steuer|\btva\b|\biva\b|\bbtw\b|moms|\bmva\b"
    r"|\bdph\b|imposta|impuest",
    "paid": r"\bpaid\b|deposit|tender|\bcash\b|\bchange\b|bezahlt|anzahlung|acompte"
    r"|acconto|anticipo",
    "balance": r"balance|outstanding|\brest(?!au|or)|\bsaldo|\bsolde|\boffen|pendiente",
    "order": r"\border|[^b]order\b|\borden\b|\bpo\b|purchase|bestell|auftrag|commande"
    r"|pedido|ordine|zamowien",
    "customer": r"custom|client|\bkund|klant|klient|buyer|nabywc|debit[eo]|empfang|destinat|\battn",
    "supplier": r"supplier|vendor|seller|lieferant|fournis|proveed|fornit|sprzedaw"
    r"|leveranc|emetteur",
    "delivery": r"deliver|\bship|\bsupply\b|\bliefer(?!ant)|leistung|livr|entrega|\blever(?!anc)"
    r"|consegna|dostaw",
    "period": r"period|zeitraum|okres",
    "earlier": r"previous|\bquot[ea]|angebot|\bdevis\b|\boffert|contra[ct]t|vertrag|proje[ck]t",
    "bank": r"\biban\b|\bbic\b|swift|bank|banq|banc[ao]|\bkonto|\baccount\b|routing",
    "phone": r"\btel\b|telef|phone|\bfax\b|mobil",
    "registration": r"\b(?:abn|ein|siret|siren|[cn]if|nip|kvk|hrb|uid|steuern\w+|momsreg)\b",
    "company": r"\b(?:ltd|limited|inc|ll[cp]|corp|co|plc|pty|gmbh|ag|kg|sas?|sarl|srl|spa|sl|bv|nv"
    r"|ab|as|oy|bhd|company|corporation|group)\b",
}
_TAKEN_OUT = {meaning: re.compile(phrases) for meaning, phrases in _PHRASES.items()}
_PATTERNS = {meaning: re.compile(stems) for meaning, stems in _STEMS.items()}
# These say what sort of value follows. The other meanings say which one, as in "due date".
SORTS = frozenset(("invoice", "number", "date", "total", "amount", "gross", "company"))


@lru_cache(maxsize=1 << 16)
def _of_word(word: str) -> list[str]:
    return [meaning for meaning, pattern in _PATTERNS.items() if pattern.search(word)]


@lru_cache(maxsize=1 << 16)
def meanings(*words: str) -> tuple[tuple[str, ...], int]:
    """Return what some words mean, and how many of the longer ones mean nothing."""
    text, found = " ".join(words), set()
    for meaning, pattern in _TAKEN_OUT.items():
        text, count = pattern.subn("", text)
        found |= {meaning} if count else set()
    others = sum(len(word) > 2 and not _of_word(word) for word in text.split())
    return tuple(sorted(found.union(*map(_of_word, text.split())))), others
