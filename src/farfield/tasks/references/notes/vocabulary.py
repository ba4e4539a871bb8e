"""The kinds of word in a note, which carry what one language teaches over to another.

Model files name `note-kind@1`, so a change to these lists needs a new version of it.
"""

import unicodedata
from functools import lru_cache

from farfield.tasks.references.registries import FUNCTIONS

# Verbs, pronouns and adverbs: common in sentences, rare in titles. By language.
PROSE_WORDS = {
    "en": """is are was were be been being has have had does did would could should might must
        may can will cannot this these that those which who whom whose it they he she we his her
        their our there here however although though because while whereas if but not also only
        very often rather thus therefore indeed such some many most both than when where argues
        argued notes noted suggests shows showed says said writes wrote found made used seems""",
    "de": """ist sind war waren sei seien wäre wird werden wurde wurden worden würde hat haben
        hatte hatten kann können konnte könnte muss muß müssen soll sollen sollte darf lässt läßt
        gibt geht gilt steht liegt bleibt kommt zeigt findet handelt spricht heißt meint bezieht
        dass daß weil wenn ob obwohl während da denn aber jedoch allerdings sondern doch auch
        nicht nur noch schon bereits sehr so also etwa zwar dabei damit daher dafür davon darauf
        dadurch deshalb hier dort dann es er sie wir ich man sich dies diese dieser dieses diesem
        diesen seine seiner seinen ihre ihrer ihren keine kein welche deren dessen eher erst
        insbesondere vielmehr lediglich jeweils bzw zudem immer""",
    "fr": """est sont était étaient été être fut sera serait ont avait avaient peut peuvent doit
        fait semble agit montre trouve que qui dont où ce cet cette ces cela il ils elle elles
        nous je se ne pas plus mais donc ainsi aussi cependant toutefois même très bien encore
        alors comme si lorsque leur leurs sa ses lui qu notamment""",
    "it": """è sono era erano fu furono essere stato stata ha hanno aveva può deve viene sembra
        tratta che cui questo questa questi quello quale non più ma però anche già ancora come
        quando dove perché invece infatti poi suo sua loro molto""",
    "es": """es son fue fueron ser sido está están han había hay puede pueden debe tiene parece
        trata señala este esta estos esto ese esa cual pero sino aunque porque cuando donde
        también más muy ya así embargo su sus él ellos""",
    "pt": """é são foi foram estão tem têm há havia pode podem deve trata esse essa isso qual
        mas porém embora quando onde também mais muito já não assim ainda seu seus ele eles""",
    "ru": """был была было были быть есть является может могут следует имеет это этот эта эти
        этом того что который которые которая как если но однако также только уже еще не он она
        они мы его их так здесь чтобы""",
    "zh": "是 了 这 也 但 而 就 都 还 并 很 他 我 们 此 则 所 认 即 该",
    "ja": """は が を である であり ある する した している される された という ない この
        その これは また しかし では には とは ため こと""",
}
_WORDS = {
    "ibid": "ibid ibidem ibíd ibídem ib ebd ebda ebenda ebendort ivi там",
    "idem": "id idem ídem íd ead eadem ders derselbe dieselbe",
    "back": """op cit supra infra loc ob aao above cité précité préc anm fn fußn fußnote note nota
        указ соч 掲 揭""",
    "signal": """see cf cfr compare vgl siehe voir vedi veda vedano véase véanse vid vide veja см
        ср цит quoted cited zit zitiert citado dazu hierzu""",
    "locator": """pp page pages pág págs pag ff sq ss sgg passim para paras rn rdnr rz sp seite
        § ¶ 頁 页""",
    "in": "in dans en em",
    "editor": """ed eds editor editors edited hrsg hg hgg bearb éd éds dir dirs coord coords comp
        org orgs cura ред trans translated trad übers 编 編""",
    "edition": "edn edition aufl auflage изд",
    "volume": "vol vols voll volume bd bde band jg jahrgang nr no heft núm fasc nº №",
    "month": """january february march april june july august september october november december
        jan feb mar apr jun jul aug sep sept oct nov dec januar februar märz mai juni juli oktober
        dezember janvier février mars avril juin juillet août septembre octobre novembre décembre
        gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre enero febrero
        marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre""",
    "legal": """v vs act code const directive regulation regulations convention treaty stat case
        section art article abs urt urteil beschl bgh bverfg bverfge bghz bverwg bag eugh olg lg
        vg ovg bgb stgb gg urhg bgbl drs drucks richtlinie verordnung loi décret cass legge ley
        lei ecli ewca ewhc uksc ukhl wlr qb ecr oj cir""",
    "archive": """archives archive archiv archivio archivo papers box folder fol ms mss barch
        interview letter brief""",
    "journal": """journal review rev quarterly bulletin zeitschrift jahrbuch revue revista rivista
        times zeitung""",
    "publisher": """press publishing publishers books verlag éditions presses editorial editora
        routledge oup cup springer palgrave blackwell suhrkamp gallimard university""",
    "access": """available accessed retrieved visited online url abrufbar abgerufen zugriff
        consulté disponible disponível acesso""",
    "and": "and und et y & al others",
    "particle": "van von de der den del della di da du le la",
    "function": """the a an of for on to with from at by into between as or its die das ein eine
        einer eines einem einen dem des für im zu zur zum mit auf aus bei über unter nach vom am
        als oder durch les un une sur pour par au aux à avec el los las una il lo gli nel dei
        delle per con para por sobre do dos os na и в на о по из к""",
    "prose": " ".join(PROSE_WORDS.values()),
}
_KIND_OF = {word: kind for kind, words in reversed(_WORDS.items()) for word in words.split()}
_SIGNS = {
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("“”„«»‟‹›《》「」『』", '"'),
    **dict.fromkeys("‘’‚`´", "'"),
    **dict(zip("，、．。：；（）[]!…", ",,..:;()()?.", strict=True)),
}


@FUNCTIONS("note-form@1")
@lru_cache(maxsize=1 << 16)
def form(word: str) -> str:
    """What a token looks like: a year, an initial, a capitalised word, or the sign itself."""
    if word.isdecimal():
        return "year" if len(word) == 4 and 1450 <= int(word) < 2100 else "d" * min(len(word), 3)
    if not word[0].isalpha():
        return _SIGNS.get(word, word if word.isascii() else unicodedata.category(word[0]))
    if "." in word or ":" in word:
        return "link"
    if word.islower():
        return "x" if len(word) == 1 else "xx"
    if word.isupper():
        return "X" if len(word) == 1 else "XX" if len(word) < 5 else "XXXX"
    return "Xx" if word[1:].islower() else "caseless" if word.lower() == word else "XxX"


@FUNCTIONS("note-kind@1")
@lru_cache(maxsize=1 << 16)
def kind(word: str) -> str:
    """A listed word's kind, and any other token's form."""
    if word in ("p", "S", "n"):
        return word
    found = _KIND_OF.get(word.lower())
    # A capital letter is an initial, and a capitalised "Is" is a word of a title.
    if not found or form(word) == "X" or (found == "prose" and word != word.lower()):
        return "Prose" if found == "prose" else form(word)
    return found
