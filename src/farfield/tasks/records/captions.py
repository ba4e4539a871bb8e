"""What the usual words of business documents mean, so that a few examples serve many languages.

These are only features. How much each meaning counts for a field is learnt from the sheet.
"""

import re
from functools import lru_cache

# Without case or accents. A stem may stand inside a word, unless ^ or $ says otherwise.
_STEMS = {
    "invoice": "invoic|^inv$|rechnung|fa[ck]t+u+r|fatura|beleg|^lasku|szamla|^docu?ment|receipt",
    "number": "^#$|^n[ro]?$|numb|num+er|^num$|^ref|^id$|nr$|cislo|kenmerk",
    "date": "^dat[aeou]|datum|dato$|fecha|issue|^emis|wystaw|tarih|tarikh",
    "due": "^due$|fallig|zahlbar|echeance|venc[ie]m|verval|scadenz|for+fal|platn|^until$|^bis$",
    "total": "^tota|gesamt|^summ|^som+e|razem|celkem|jumlah|toplam|yhteensa",
    "amount": "amount|betrag|bedrag|montant|import[eo]$|belo[pb]|kwota|wartosc|^valor",
    "gross": "gross|brutt?o|^ttc$|^in[ck]l|grand|payable|^pay$|payer|pagar|betal|zaplat|^end",
    "net": "^net|^subto|zwischen|^sous$|^ht$|^ex[ck]l|imponib|^base$|^before$",
    "tax": "^tax|^vat$|^[ghps]st$|mwst|^ust$|steuer|^tva$|^iva$|^btw$|moms|^mva$|^dph$|imposta",
    "paid": "^paid$|deposit|tender|^cash$|^change$|bezahlt|anzahl|acompte|acconto|anticipo",
    "balance": "balance|outstanding|^rest|^saldo|^solde|^offen|pendiente",
    "order": "^order|^po$|purchase|bestell|auftrag|commande|pedido|ordine|zamowien",
    "customer": "custom|client|^kund|klant|klient|buyer|^sold$|^billed$|nabywc|debite|empfang",
    "supplier": "supplier|vendor|seller|^from$|lieferant|fournis|proveed|fornit|sprzedaw|^remit",
    "delivery": "deliver|^ship|^liefer|leistung|livr|entrega|lever|consegna|dostaw",
    "period": "period|zeitraum|okres",
    "bank": "^iban$|^bic$|swift|bank|banq|banc[ao]|^konto|^account$",
    "phone": "^tel$|telef|phone|^fax$|mobil",
    "company": "^(?:ltd|limited|inc|ll[cp]|corp|co|plc|pty|gmbh|ag|kg|sa|sas|sarl|srl|spa|sl|bv|nv"
    "|ab|as|oy|bhd|company|corporation|group)$",
}
_PATTERNS = {meaning: re.compile(stems) for meaning, stems in _STEMS.items()}


@lru_cache(maxsize=1 << 16)
def _meanings(word: str) -> list[str]:
    return [meaning for meaning, pattern in _PATTERNS.items() if pattern.search(word)]


def meanings(words: list[str]) -> list[str]:
    return sorted({meaning for word in words for meaning in _meanings(word)})
