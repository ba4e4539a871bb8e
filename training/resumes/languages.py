"""What an invented résumé says in each of its languages. stock.py has the rest of English."""

import calendar
from dataclasses import dataclass

import stock
from stock import items, words


@dataclass(frozen=True)
class Language:
    """`headings` has the usual and the rarer ones of each section, as in stock.HEADINGS."""

    months: list[str]
    short_months: list[str]
    now: list[str]
    to: str
    since: str
    units: list[str]  # year, years, month, months
    headings: dict[str, tuple[str, str]]
    degrees: list[str]
    subjects: list[str]
    schools: list[str]
    firms: list[str]
    links: list[str]  # the small words of a sentence
    openings: list[str]  # how a duty begins
    tongues: list[str]
    fluency: list[str]
    areas: list[str]  # how a networking site names a region
    countries: list[str]
    page: str
    at: str  # between a title and its employer
    whole_date: str
    between: list[str]  # the words before each end of a range
    captions: list[str]  # of a name, an address, a phone number and a date of birth
    street: str = ""  # a house's address, unless it is written as in English


LANGUAGES = {
    "en": Language(
        calendar.month_name[1:], calendar.month_abbr[1:],
        words("Present Present Present Present present present Current Current Now ongoing date"),
        "to", "Since", words("year years month months"), stock.HEADINGS, stock.DEGREES,
        stock.SUBJECTS, stock.SCHOOLS, stock.FIRMS, words("of the and for with in to"), [],
        stock.TONGUES, stock.FLUENCY,
        items("Greater {} Area; {} Area; Greater {}; {} Metropolitan Area; {} Bay Area"),
        items("""United States; United States; USA; United Kingdom; UK; Canada; India; Australia;
            Germany; Netherlands; France; Spain; Brazil"""),
        "Page {} of {}", "at", "{long} {day}, {year}", words("From to"),
        items("Name; Address; Phone; Date of birth"),
    ),
    "de": Language(
        words("Januar Februar März April Mai Juni Juli August September Oktober November Dezember"),
        words("Jan. Feb. Mär. Apr. Mai Juni Juli Aug. Sep. Okt. Nov. Dez."),
        words("heute heute Heute aktuell jetzt laufend"), "bis", "seit",
        words("Jahr Jahre Monat Monate"),
        {
            "summary": ("Zusammenfassung; Profil; Über mich", "Kurzprofil; Berufsziel; Motivation"),
            "experience": (
                "Berufserfahrung; Berufserfahrung; Beruflicher Werdegang; Berufliche Erfahrung",
                "Praktika; Werdegang; Berufspraxis; Praktische Erfahrungen; Stationen",
            ),
            "education": (
                "Ausbildung; Ausbildung; Bildung; Studium",
                "Schulbildung; Bildungsweg; Akademischer Werdegang; Schule und Studium",
            ),
            "skills": (
                "Kenntnisse; Fähigkeiten; EDV-Kenntnisse", "Kompetenzen; Stärken; IT-Kenntnisse",
            ),
            "accomplishments": ("Auszeichnungen", "Preise und Stipendien; Erfolge"),
            "activities": ("Ehrenamt; Engagement", "Ehrenamtliche Tätigkeiten; Mitgliedschaften"),
            "certifications": ("Zertifikate; Weiterbildung", "Fortbildungen; Zertifizierungen"),
            "languages": ("Sprachen; Sprachkenntnisse", "Fremdsprachen"),
            "interests": ("Interessen; Hobbys", "Freizeit"),
            "projects": ("Projekte", "Ausgewählte Projekte; Projekterfahrung"),
            "publications": ("Publikationen", "Veröffentlichungen"),
            "contact": ("Kontakt; Persönliche Daten", "Persönliche Angaben; Zur Person"),
            "other": ("Referenzen; Sonstiges", "Führerschein; Vorträge"),
        },
        items("""Bachelor of Science; Master of Science; B.Sc.; M.Sc.; Diplom; Bachelor of Arts;
            Master; Bachelor; Promotion; Staatsexamen; Magister; Dipl.-Ing.; Ausbildung; B.A."""),
        items("""Informatik; Maschinenbau; Betriebswirtschaftslehre; Elektrotechnik; Germanistik;
            Wirtschaftsinformatik; Physik; Rechtswissenschaft; Soziale Arbeit; Biologie;
            Medizin"""),
        items("""Universität {}; Technische Universität {}; Hochschule {}; TU {}; Fachhochschule {};
            Gymnasium {}; Berufsschule {}; FH {}"""),
        items("GmbH; GmbH; AG; GmbH & Co. KG; SE; e.V.; KG"),
        words("der die und von für mit im in des zur bei"),
        words("Entwicklung Leitung Betreuung Planung Verantwortung Erstellung Einführung Aufbau"),
        words("Deutsch Englisch Französisch Spanisch Italienisch Türkisch"),
        items("Muttersprache; fließend; Grundkenntnisse; verhandlungssicher; B2; C1"),
        items("{} und Umgebung; Metropolregion {}; Region {}"),
        words("Deutschland Deutschland Österreich Schweiz"), "Seite {} von {}",
        "bei", "{day}. {long} {year}", words("von bis"),
        items("Name; Anschrift; Telefon; Geburtsdatum"), "{name}straße {number}",
    ),
    "fr": Language(
        words("""janvier février mars avril mai juin juillet août septembre octobre novembre
            décembre"""),
        words("janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc."),
        items("aujourd'hui; Aujourd’hui; présent; en cours; ce jour"), "à", "Depuis",
        words("an ans mois mois"),
        {
            "summary": ("Profil; Résumé; À propos", "Objectif; Présentation; En bref"),
            "experience": (
                "Expérience; Expérience professionnelle; Expériences professionnelles",
                "Parcours professionnel; Stages; Expériences; Emplois",
            ),
            "education": (
                "Formation; Formation; Formations; Études",
                "Diplômes et formations; Cursus; Éducation; Parcours académique",
            ),
            "skills": ("Compétences; Compétences techniques", "Informatique; Atouts; Savoir-faire"),
            "accomplishments": ("Distinctions", "Prix; Réalisations"),
            "activities": ("Bénévolat; Vie associative", "Activités; Engagements"),
            "certifications": ("Certifications", "Certificats"),
            "languages": ("Langues", "Compétences linguistiques"),
            "interests": ("Centres d'intérêt; Loisirs", "Intérêts"),
            "projects": ("Projets", "Projets personnels"),
            "publications": ("Publications", "Publications choisies"),
            "contact": ("Coordonnées; Contact", "Informations personnelles"),
            "other": ("Références; Divers", "Informations complémentaires"),
        },
        items("""Licence; Master; Master 2; BTS; DUT; Doctorat; Diplôme d'ingénieur; Baccalauréat;
            Licence professionnelle; CAP; Maîtrise"""),
        items("""Informatique; Droit des affaires; Gestion; Économie; Lettres modernes; Génie civil;
            Mathématiques appliquées; Commerce international; Biologie; Ressources humaines"""),
        items("""Université de {}; École supérieure de {}; Lycée {}; IUT de {}; Université {};
            Institut {}; INSA {}"""),
        items("SA; SAS; SARL; Groupe; France"),
        words("de des la le les et du pour avec en"),
        words("Gestion Développement Suivi Création Conception Animation Pilotage Réalisation"),
        words("Français Anglais Allemand Espagnol Italien Arabe"),
        items("langue maternelle; courant; notions; bilingue; B2; C1"),
        items("Région de {}; {} et périphérie"),
        words("France France Belgique Suisse Canada"), "Page {} sur {}",
        "chez", "{day} {long} {year}", words("De à"),
        items("Nom; Adresse; Téléphone; Date de naissance"), "{number} rue de {name}",
    ),
    "es": Language(
        words("""enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre
            diciembre"""),
        words("ene. feb. mar. abr. may. jun. jul. ago. sept. oct. nov. dic."),
        items("actualidad; Actualidad; presente; actual; la actualidad; hoy"), "a", "Desde",
        words("año años mes meses"),
        {
            "summary": ("Perfil; Extracto; Sobre mí; Perfil profesional", "Resumen; Objetivo"),
            "experience": (
                "Experiencia; Experiencia laboral; Experiencia profesional",
                "Trayectoria profesional; Prácticas; Historial laboral",
            ),
            "education": (
                "Educación; Formación académica; Formación", "Estudios; Datos académicos",
            ),
            "skills": ("Habilidades; Aptitudes; Competencias", "Conocimientos; Informática"),
            "accomplishments": ("Premios; Logros", "Reconocimientos"),
            "activities": ("Voluntariado", "Actividades"),
            "certifications": ("Certificaciones; Cursos", "Formación complementaria"),
            "languages": ("Idiomas", "Lenguas"),
            "interests": ("Intereses; Aficiones", "Pasatiempos"),
            "projects": ("Proyectos", "Proyectos personales"),
            "publications": ("Publicaciones", "Artículos"),
            "contact": ("Contacto; Datos personales", "Información personal"),
            "other": ("Referencias; Otros datos", "Información adicional"),
        },
        items("""Grado; Máster; Licenciatura; Doctorado; Técnico Superior; Diplomatura; Maestría;
            Bachillerato; Máster Universitario; Licenciado"""),
        items("""Ingeniería Informática; Derecho; Administración de Empresas; Psicología; Economía;
            Enfermería; Periodismo; Ingeniería Industrial; Marketing Digital; Biología"""),
        items("""Universidad de {}; Universidad Politécnica de {}; IES {}; Instituto {};
            Universidad Autónoma de {}; Escuela de Negocios {}; Colegio {}"""),
        items("S.A.; S.L.; SL; S.A. de C.V.; España"),
        words("de la el los y del para con en las"),
        words("Gestión Desarrollo Atención Elaboración Diseño Coordinación Responsable Apoyo"),
        words("Español Inglés Francés Alemán Catalán Portugués"),
        items("nativo; avanzado; intermedio; básico; B2; C1"),
        items("{} y alrededores; Área metropolitana de {}"),
        words("España España México Argentina Colombia Chile"), "Página {} de {}",
        "en", "{day} de {long} de {year}", words("De a"),
        items("Nombre; Dirección; Teléfono; Fecha de nacimiento"), "Calle {name} {number}",
    ),
}  # fmt: skip
