"""The kinds of word in a reference, which carry what one language teaches over to another.

Model files name `reference-kind@3`, so a change to these lists needs a new version.
"""

import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache, partial

from farfield.tasks.references.registries import FUNCTIONS

_WORDS = {
    "in": "in dans en em",
    "editor": """ed eds editor editors edited hrsg hg hgg hrg hrsgg herausgeber herausgegeben
        bearb éd éds dir dirs direction coord coords coordinador comp comps compiled org orgs
        red redaktion cura editado editores edd редакцией ред сост organizador organizadores
        organização coordinadores curatela""",
    "translator": """trans transl translated translator translation tr trad traduit traducción
        traducido traduction übers übersetzt übersetzung vert пер перевод tradução traduzione
        tradotto traduzido translators""",
    "edition": """edition edn aufl auflage ausg ausgabe édition edición edição edizione druk
        überarb erw überarbeitete erweiterte aktualisierte neuaufl nachdruck revised reprint изд
        издание aum ampl atual""",
    "ordinal": "st nd rd th ème ª º first second third fourth fifth zweite dritte",
    "pages": "pp page pages pag pags pág págs pagg seite seiten ss blz ff sp стр páginas pagine",
    "volume": """vol vols volume volumen volumes bd bde band jg jahrgang jhg jahrg tome tomo año
        том anno ano""",
    "issue": """no nr num núm number numéro número nummer issue iss heft fasc suppl supplement
        sonderheft sonderband beiheft nº вып выпуск numero fascicolo № pt""",
    "month": """january february march april may june july august september october november
        december jan feb mar apr jun jul aug sep sept oct nov dec januar februar märz mai juni
        juli oktober okt dezember dez janvier janv février févr mars avril avr juin juillet juil
        août septembre octobre novembre décembre déc enero febrero marzo abril mayo junio julio
        agosto septiembre octubre noviembre diciembre spring summer autumn fall winter fevereiro
        março maio junho julho setembro outubro novembro dezembro fev abr ago ene dic gennaio
        febbraio aprile maggio giugno luglio settembre ottobre dicembre января февраля марта
        апреля мая июня июля августа сентября октября ноября декабря printemps été automne hiver""",
    "and": "and und et y och og & и",
    "others": "coll al others alii др col autres otros outros altri alli",
    "particle": "van von de der den del della di da du le la ten ter dos zu dal degli bin ibn",
    "article": """as the a an die das ein eine einer eines einem einen dem des les un une el los
        las una il lo gli het een os""",
    "link-word": """com am of for on to with from at by into between among under towards toward
        through about after or its their is are how what why when not für im zur zum mit auf aus
        bei beim über unter zwischen nach vom als oder durch gegen ohne um ist sind wie was
        nicht sur pour par au aux à avec entre ou chez sous para por con sobre per nel dei delle
        do voor over nos в на по для с к о об от из при как над под между без na nas ao aos uma
        nella nelle sulla sul tra fra hacia desde via using based の を に と が は で や への
        での における による のための からの について とその としての""",
    "journal": """journal review rev quarterly annals ann bulletin bull letters lett
        transactions magazine acta archives arch zeitschrift jahrbuch archiv blätter hefte
        mitteilungen rundschau monatshefte vierteljahreshefte vierteljahresschrift wochenbericht
        revue cahiers annales revista cuadernos boletín rivista tijdschrift phys chem biol sci
        med res int natl acad soc appl math psychol jmlr tacl pami tpami jama bmj lancet plos
        pnas jhep nature cadernos estudos quaderni rassegna bollettino boletim annali вестник
        журнал известия вопросы труды записки доклады успехи обозрение бюллетень""",
    "meeting": """proceedings proc conference conf symposium symp workshop congress meeting
        colloquium tagung kongress konferenz verhandlungen actes colloque congrès actas congreso
        presented vortrag anais congresso simpósio simposio encontro seminário seminario
        jornadas atti convegno conférence conferencia conferência journées annual материалы
        конференции конф конференция тезисы симпозиума workshops conferences symposia forum
        summit convention seminar""",
    "collection": """handbook handbuch encyclopedia encyclopaedia lexikon wörterbuch companion
        dictionary dictionnaire festschrift reader essays readings сборник сб энциклопедия
        словарь enciclopedia dizionario diccionario kommentar""",
    "series": """series reihe schriftenreihe schriften collection colección serie lecture lncs
        серия сер coleção collana série lnai lipics""",
    "publisher": """press publishers publisher publishing publications publ pub books verlag
        verl éditions editions presses editorial ediciones editora editore edizioni inc ltd co
        gmbh sons springer wiley elsevier routledge sage blackwell macmillan palgrave penguin
        pergamon kluwer erlbaum addison wesley prentice mcgraw kaufmann norton harper plenum
        guilford ashgate brill polity verso benjamins mouton gruyter suhrkamp campus nomos beck
        beltz juventa leske budrich westdeutscher kohlhammer rowohlt reclam hogrefe huber enke
        klett cotta mohr siebeck vandenhoeck ruprecht duncker humblot oldenbourg luchterhand
        waxmann böhlau metzler niemeyer hanser piper ullstein dtv uvk vs utb thieme teubner
        vieweg gabler birkhäuser gallimard seuil puf flammarion hachette fayard minuit dunod
        harmattan découverte larousse alianza anagrama siglo cátedra paidós einaudi laterza
        mulino издательство юрайт наука питер физматлит просвещение эксмо editrice éditeur
        edições ieee acm pmlr crc oup curran pearson reilly""",
    "institution": """university univ institute inst institution department dept college school
        laboratory lab center centre faculty ministry office council commission agency bureau
        association society foundation organization organisation committee universität institut
        hochschule fachhochschule fakultät zentrum ministerium amt bundesamt stiftung
        gesellschaft verein verband kommission université école ministère universidad instituto
        ministerio universidade università oecd unesco faculdade facultad faculté facoltà
        departamento département dipartimento istituto escola escuela ministério ministero
        ayuntamiento comune prefeitura secretaria conseil consejo conselho fundação fundación
        fondation fondazione asociación associação government parliament treasury authority bank
        corporation университет университета институт министерство центр академия банк служба""",
    "report": """ph report rep technical tech working discussion paper papers memo preprint
        manuscript mimeo unpublished arbeitspapier arbeitspapiere manuskript unveröffentlichtes
        unveröff bericht rapport informe relatório rapporto отчет отчёт препринт""",
    "access": """retrieved accessed available online url viewed cited visited abgerufen zugriff
        zugegriffen verfügbar abrufbar stand letzter zuletzt consulté disponible ligne
        recuperado consultado acesso disponível internet acessado acedido consultato accesso
        accès visité besucht aufgerufen обращения дата доступа режим электронный ресурс текст
        línea disponibile last""",
    "web": "http https www ftp html htm pdf php edu gov",
    "doi": "doi",
    "identifier": """arxiv pmid pmcid pubmed hep astro cond quant nucl urn inspire rxiv abs
        eprint ssrn zbl biorxiv medrxiv eprints""",
    "isbn": "isbn issn",
    "undated": "forthcoming erscheinen druck prensa paraître submitted appear accepted",
    "place": """york london oxford cambridge boston chicago washington philadelphia princeton
        berkeley stanford francisco angeles diego baltimore haven ithaca hillsdale mahwah
        englewood cliffs oaks newbury beverly boulder minneapolis seattle pittsburgh austin
        hoboken raton toronto montréal montreal ottawa vancouver québec sydney melbourne
        canberra edinburgh dublin manchester chichester basingstoke aldershot cheltenham
        harmondsworth abingdon berlin münchen munich frankfurt hamburg stuttgart köln cologne
        bonn leipzig heidelberg tübingen göttingen wiesbaden opladen weinheim darmstadt münster
        freiburg bielefeld düsseldorf mannheim nürnberg hannover bremen dresden marburg mainz
        konstanz baden reinbek neuwied gütersloh bochum dortmund essen kassel karlsruhe würzburg
        halle jena weimar potsdam kiel paderborn braunschweig wien vienna graz innsbruck
        salzburg zürich zurich bern basel genève geneva lausanne paris lyon rennes toulouse
        grenoble strasbourg bruxelles brussels louvain leuven luxembourg luxemburg amsterdam
        dordrecht leiden hague rotterdam utrecht madrid barcelona valencia sevilla méxico aires
        bogotá santiago lima lisboa paulo janeiro roma rome milano milan torino bologna firenze
        stockholm oslo copenhagen helsinki moscow moskau warszawa prague praha budapest athens
        tokyo beijing singapore delhi seoul cham usa uk germany france italy spain canada japan
        china australia netherlands switzerland england california massachusetts ny nj москва
        спб петербург ленинград киев новосибирск екатеринбург казань минск томск brasília alegre
        horizonte campinas curitiba coimbra porto napoli venezia padova bari pisa dc""",
    "newspaper": """zeitung times post herald guardian tribune telegraph gazette daily news
        newspaper bbc cnn reuters monde figaro devoir libération país diario folha jornal
        corriere repubblica stampa газета коммерсантъ ведомости""",
    "thesis": """thesis dissertation diss phd doctoral master masters msc diplomarbeit
        magisterarbeit masterarbeit habilitationsschrift thèse mémoire tesis bachelor
        bachelorarbeit doktorarbeit doctorat maîtrise tese tesi dissertação mestrado doutorado
        doctorado maestría laurea dottorato monografia дис дисс диссертация автореф канд""",
    "software": """software package version program computer dataset github toolkit versão
        версия zenodo figshare dryad cran""",
    "signal": "see cf compare vgl siehe voir véase ver vide cfr vedi см",
    "notice": """erratum errata correction corrigendum addendum retraction retracted comment
        reply epub ahead reprinted republished originally nachgedruckt réimprimé""",
    "group": """consortium collaboration team group collaborations collab community developers
        contributors maintainers authors project investigators collaborators initiative alliance
        coalition taskforce""",
    "patent": """patent пат patents pat patente brevet brevetto patentschrift
        offenlegungsschrift патент""",
    "standard": """rfc standard гост std iso iec din astm ansi itu etsi nbr gost recommendation
        specification norm norme norma""",
    "medium": """film dvd video vidéo vídeo podcast documentary documentaire youtube blog filme
        película""",
    "roman": """ii iii iv vii viii ix xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii xxiv
        xxv xxx""",
}
# German compounds take the kind of their last part.
_HEADS = {
    **dict.fromkeys(("verlag", "verlagsanstalt", "verlagsgesellschaft"), "publisher"),
    **dict.fromkeys(("buchgesellschaft", "verlagshaus"), "publisher"),
    **dict.fromkeys(("zeitschrift", "zeitung", "blatt", "blätter", "hefte"), "journal"),
    **dict.fromkeys(("ministerium", "institut", "anstalt", "zentrum", "verband"), "institution"),
    **dict.fromkeys(("bericht", "papier"), "report"),
}
_ENDINGS = """ung ungen heit keit keiten schaft schaften ismus ität tion tionen tions sion ment
    ments ity ities ology ologie ische ischen ischer isches liche lichen licher ical ics ique
    iques ción ciones dad ção zione ness ance ence ism tik"""
_ABSTRACT = tuple(_ENDINGS.split())
_SIGNS = {
    **dict.fromkeys("‐‑‒–−­", "-"),
    **dict.fromkeys("―─_", "—"),
    **dict.fromkeys("“”„«»‟″‹›", '"'),
    **dict.fromkeys("‘’‚`´′", "'"),
    **dict(zip("，．。：；（）!{}", ",..:;()?[]", strict=True)),
}
_MORE_SIGNS = {
    **dict.fromkeys("「」『』《》〈〉", '"'),
    **dict.fromkeys("~〜～－", "-"),
    **dict.fromkeys("⸺⸻", "—"),
    **dict(zip("、／［］【】〔〕？！・·&＆", ",/[][][]??··&&", strict=True)),
}


def western_form(word: str) -> str:
    """What a token looks like: a year, an initial, a capitalised word, or the sign itself."""
    if word[0].isdigit():
        if len(word) == 4 and word.isdecimal() and 1500 <= int(word) < 2100:
            return "year"
        return "d" * min(len(word), 5)
    if not word[0].isalpha():
        return _SIGNS.get(word, word if word.isascii() else unicodedata.category(word[0]))
    if word[0].islower():
        return "x" if len(word) == 1 else "xx"
    if not word[0].isupper():
        return "caseless"
    if word.isupper():
        return "X" * min(len(word), 4)
    return "Xx"


def form(word: str) -> str:
    """The same, and aware of the scripts and the punctuation of Chinese and Japanese."""
    if len(word) > 1 and word < "{" and word[-1].islower() and word[0].isalpha():
        return "xx" if word[0].islower() else "Xx"
    if word in _MORE_SIGNS:
        return _MORE_SIGNS[word]
    if "\u3040" <= word[0] < "\u3100":
        return "hiragana" if word[0] < "\u30a0" else "katakana"
    return "han" if "\u3400" <= word[0] < "\ua000" else western_form(word)


_HEAD_ENDINGS = tuple(_HEADS)


def _kind(listed: Mapping[str, str], capitals: str, form: Callable[[str], str], word: str) -> str:
    """A listed word's kind, and any other token's form.

    Two capitals are initials, unless they are among `capitals`.
    """
    lower = word.lower()
    if word in ("p", "S"):
        return word
    if lower in listed and (len(word) > 2 or not word.isupper() or lower in capitals.split()):
        return listed[lower]
    if len(word) > 6:
        for head, found in _HEADS.items() if lower.endswith(_HEAD_ENDINGS) else ():
            if lower.endswith(head):
                return found
        if lower.endswith(_ABSTRACT) or len(word) > 13:
            return "abstract"
    if len(word) > 1 and not word.strip("IVX"):
        return "roman"
    return form(word)


def kinds_from(
    words: Mapping[str, str], capitals: str, form: Callable[[str], str]
) -> Callable[[str], str]:
    """Return the function that gives a token's kind, given the words of each kind."""
    listed = {word: kind for kind, own in words.items() for word in own.split()}
    return lru_cache(1 << 16)(partial(_kind, listed, capitals, form))


kind = kinds_from(_WORDS, "vs uk ny nj dc", form)
FUNCTIONS.add("reference-form@2", form)
FUNCTIONS.add("reference-kind@3", kind)
KINDS = tuple(_WORDS)
