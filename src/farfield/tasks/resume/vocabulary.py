"""Classes of English résumé words. resume-word@1 rests on these lists, so they never change."""

from functools import lru_cache


def by_word(**classes: str) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}


CLASSES = by_word(
    link="of and for the in to with on by a an as from de la",
    at="at",
    month="""jan january feb february mar march apr april may jun june jul july aug august sep
        sept september oct october nov november dec december spring summer fall autumn winter""",
    now="present current now today ongoing since expected anticipated graduated",
    rank="""senior sr junior jr chief vice deputy acting interim executive general staff
        freelance registered licensed certified chartered graduate undergraduate postdoctoral
        adjunct visiting regional assistant associate lead head principal student substitute""",
    grade="i ii iii iv",
    terms="contract temporary seasonal permanent part full time remote hybrid onsite",
    role="""accountant actor actuary adjuster administrator adviser advisor advocate agent aide
        ambassador analyst animator announcer appraiser apprentice architect archivist artist
        assembler assessor attendant attorney auditor author babysitter baker banker barber
        barista barrister bartender bookkeeper bricklayer broker builder busser butcher buyer
        captain caregiver carer caretaker carpenter caseworker cashier caterer ceo cfo chair
        chairman chaplain chef chemist cio cleaner clerk cna coach collector commander concierge
        conductor consultant contractor controller coo cook coordinator copywriter correspondent
        counsel counsellor counselor courier cto curator custodian dean demonstrator dentist
        designer detective developer dietitian director dishwasher dispatcher drafter driver
        economist editor educator electrician emt engineer estimator evp examiner expert
        fabricator facilitator farmer fellow firefighter fitter florist foreman founder gardener
        generalist greeter groundskeeper guard guide hairdresser handler handyman helper host
        hostess housekeeper hygienist illustrator inspector installer instructor intern
        interpreter investigator janitor joiner journalist journeyman keeper laborer labourer
        landscaper lawyer leader lecturer liaison librarian lieutenant lifeguard lpn machinist
        maker manager marketer mason master mechanic member mentor merchandiser midwife model
        nanny negotiator nurse officer operative operator organiser organizer owner packer
        painter paralegal paramedic paraprofessional partner pastor person pharmacist
        photographer picker pilot planner plumber porter practitioner preparer president
        processor producer professor programmer proprietor receptionist recruiter registrar rep
        reporter representative researcher resident rn roofer salesman salesperson scheduler
        scientist secretary sergeant server solicitor sommelier specialist steward stocker
        strategist stylist superintendent supervisor surgeon surveyor svp tailor teacher tech
        technician teller tester therapist trader trainee trainer translator treasurer trustee
        tutor underwriter vp volunteer waiter waitress warden welder worker writer""",
    field="""account accounting accounts administrative advertising application applications art
        backend brand business care civil claims client clinical commercial communications
        compliance construction content creative credit customer data database delivery design
        development devops digital electrical engineering event events facilities field finance
        financial fitness floor front frontend graphic hr human information inventory it legal
        line logistics machine maintenance management manufacturing marketing mechanical medical
        network office operations payroll platform process procurement product production program
        programme project public purchasing qa quality relations research resources retail safety
        sales security service shift site social software stack store supply support team
        technical technology test training ui ux warehouse web""",
    firm="inc llc llp ltd limited plc corp corporation co company gmbh ag bv ab oy pty pvt sa",
    body="""agency airlines airways army associates association authority bakery bank bistro
        brewery bros brothers bureau cafe café capital center centre charity church clinic club
        commission consulting contractors cooperative council county department district energy
        enterprises farm farms foods force foundation freight fund games garage gazette grill
        group health healthcare holdings hospice hospital hotel hotels industries infirmary inn
        insurance international lab laboratories laboratory labs library market media ministry
        motors museum mutual navy networks partners pharmaceuticals pharmacy press properties
        realty resort restaurant salon services society solutions sons stores studio studios
        supermarket systems technologies theatre times trust union ventures works""",
    school="""academy college conservatory école ecole elementary faculty gymnasium hochschule
        institute instituto polytechnic politecnico school seminary universidad universidade
        università universität université universiteit university""",
    degree="""aas apprenticeship ba baccalaureate bachelor bachelors bba bcom bed beng bfa bs bsc
        bsn btec btech cert certificate degree diploma doctor doctorate dphil edd gcse gcses ged
        hnc hnd hons jd levels llb llm masters mba meng mfa mpa mph mphil msc msn msw mtech nvq
        pgce ph phd""",
    marks="""gpa cgpa cum laude magna summa honors honours distinction thesis
        dissertation coursework""",
    street="""street st avenue ave road rd lane ln drive boulevard blvd court ct way apt suite
        flat terrace close crescent""",
    region="""alabama alaska arizona arkansas california carolina colorado connecticut dakota
        delaware florida georgia hampshire hawaii idaho illinois indiana iowa jersey kansas
        kentucky louisiana maine maryland massachusetts michigan minnesota mississippi missouri
        montana nebraska nevada ohio oklahoma oregon pennsylvania tennessee texas utah vermont
        virginia washington wisconsin wyoming alberta ontario quebec queensland argentina
        australia austria bangladesh belgium brazil canada chile china colombia czechia denmark
        egypt england finland france germany ghana greece hungary india indonesia ireland israel
        italy japan kenya kingdom korea malaysia mexico netherlands nigeria norway pakistan
        philippines poland portugal romania scotland singapore spain states sweden switzerland
        turkey uae uk ukraine usa vietnam wales zealand""",
    city="""amsterdam angeles atlanta auckland austin baltimore bangalore barcelona bengaluru
        berlin birmingham boston brisbane bristol brooklyn calgary cambridge cardiff charlotte
        chennai chicago cleveland columbus copenhagen dallas delhi denver detroit diego dubai
        dublin edinburgh francisco glasgow hamburg houston hyderabad lagos leeds lisbon liverpool
        london madrid manchester melbourne miami milan minneapolis montreal mumbai munich nairobi
        nashville orlando oslo ottawa oxford paris philadelphia phoenix pittsburgh portland pune
        sacramento san seattle sheffield stockholm sydney tampa tokyo toronto vancouver vienna
        warsaw york zurich""",
    tongue="""arabic bengali bilingual cantonese chinese conversational dutch english fluent
        french german hindi italian japanese korean mandarin native polish portuguese russian
        spanish urdu vietnamese""",
    verb="""built drove grew led ran wrote won cut kept made oversaw set sold taught took
        responsible duties responsibilities assist coordinate create develop ensure handle
        maintain manage oversee perform prepare provide supervise""",
)
STATES = frozenset(
    """AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ
    NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY AB BC MB NS ON QC SK NSW QLD VIC
    US""".split()  # noqa: SIM905
)


@lru_cache(maxsize=1 << 16)
def word_class(word: str) -> str:
    """A listed word's class, or else what its shape and ending suggest."""
    lower = word.lower()
    if word in STATES:
        return "state"
    if word.isdigit():
        return "year" if len(word) == 4 and word[:2] in ("19", "20") else f"{min(len(word), 6)}d"
    if not word[0].isalpha():
        return "-" if word in "‐‑‒–—―−－" else "|" if word in "•·∙●▪◦│" else word
    found = CLASSES.get(lower)
    if word.islower() and found == "role":
        return "small-role"
    if word.islower():
        return found if found in ("link", "at", "now", "terms") else "small"
    if found:
        return found
    if len(word) > 5 and lower.endswith(("ist", "ician")):
        return "role"
    if len(word) > 4 and lower.endswith("ed"):
        return "verb"
    return "initial" if len(word) == 1 else "name"
