"""What the opening words of a line may announce. These are features, which the models weigh."""

import re
import unicodedata
from typing import NamedTuple

# Phrases are set off by commas. Case, accents, spaces and signs do not count.
_PHRASES = {
    "abstract": """abstract, structured abstract, zusammenfassung, kurzfassung,
        résumé, resumen, resumo, riassunto, sommario, samenvatting, streszczenie,
        abstrakt, abstrak, özet, öz, sammanfattning, аннотация, резюме, реферат,
        анотація, 摘要, 要旨, 概要, あらまし, 초록, 요약, conspectus, synopsis""",
    "summary": "summary, executive summary, overview",
    "keywords": """keywords, keyword, key terms, index terms, key phrases, key words and
        phrases, indexing
        terms, additional key words, schlagwörter, schlüsselwörter, schlagworte,
        stichworte, schlüsselbegriffe, mots clés, mots clefs, palabras clave,
        palabras claves, palavras chave, parole chiave, trefwoorden, słowa kluczowe,
        anahtar kelimeler, kata kunci, ключевые слова, ключові слова, 关键词, 關鍵詞,
        キーワード, 주제어, mesh terms, subject terms, subjects""",
    "classes": """jel, pacs, msc, ccs concepts, mathematics subject classification,
        ams subject, acm subject classification, categories and subject descriptors,
        general terms, udc, удк, subject areas, subject category, level of evidence,
        specialty section, article info, article information, article history,
        running title, running head, short title, word count, 中图分类号""",
    "box": """highlights, key points, key messages, key message, significance, author summary,
        graphical abstract, plain language summary, lay summary, simple summary, in brief, box,
        what is already known, what is known, what this study adds, what this paper adds, strengths
        and limitations of this study, research in context, learning points, importance,
        significance statement, impact statement, practitioner points, editors summary""",
    "introduction": """introduction, einleitung, einführung, introducción,
        introdução, introduzione, inleiding, wstęp, wprowadzenie, giriş, pendahuluan,
        inledning, введение, вступ, 引言, 绪论, 前言, はじめに, 序論, 서론, general
        introduction""",
    "aim": """background, objective, objectives, purpose, aim, aims, context, motivation,
        rationale, design, setting, settings, participants, patients, interventions, main outcome
        measures, findings, interpretation, trial registration, hintergrund, ziel, objetivo,
        objetivos, contexte, objectif, цель""",
    "main": """methods, method, methodology, materials and methods, material and
        methods, materials methods, patients and methods, subjects and methods,
        experimental, results, experimental section, experimental procedures,
        experiments, results and discussion, discussion, conclusion, conclusions,
        concluding remarks, related work, related works, case report, case
        presentation, case description, methoden, methodik, methode, ergebnisse,
        diskussion, fazit, schluss, schlussfolgerungen, méthodes, méthodologie,
        matériel et méthodes, résultats, métodos, metodología, materiales y métodos,
        material e métodos, resultados, discusión, discussão, conclusiones,
        conclusión, conclusão, conclusões, considerações finais, metodi, risultati,
        discussione, conclusioni, resultaten, conclusie, wyniki, wnioski, bulgular,
        sonuç, методы, материалы и методы, результаты, обсуждение, заключение,
        выводы, 方法, 结果, 讨论, 结论, 结束语, 実験, 考察, おわりに, まとめ, 결론""",
    "section": """experimental setup, evaluation, outlook, preliminaries, literature review,
        theory, limitations, future work, statistical analysis, statistical analyses, statistics,
        materials, data analysis, data collection, study design, study population, study area,
        implementation, strengths and limitations, measures, procedure, ausblick, grundlagen""",
    "chapter": "chapter, kapitel, chapitre, capítulo, capitolo, hoofdstuk, глава, part",
    "acknowledgement": """acknowledgements, acknowledgments, acknowledgement,
        acknowledgment, danksagung, dank, remerciements, agradecimientos,
        agradecimentos, ringraziamenti, dankwoord, podziękowania, teşekkür,
        благодарности, 致谢, 謝辞""",
    "funding": """funding, financial support, financial disclosure, sources of
        funding, grant, source of support, grants, förderung, financement,
        financiación, financiamento, финансирование, 基金项目""",
    "availability": """data availability, availability of data, code availability, availability,
        data accessibility, data sharing, data and code availability, datenverfügbarkeit""",
    "statement": """competing interests, competing interest, conflict of interest, conflicts of
        interest, conflict of interests, declaration of, declarations, declaration, disclosure,
        disclosures, author contributions, authors contributions, author contribution, authors
        contribution, contributors, credit authorship, abbreviations, list of abbreviations,
        publishers note, supplementary, supplemental, supporting information, associated content,
        additional information, additional file, additional files, electronic supplementary, pre
        publication history, provenance and peer review, interessenkonflikt, conflit dintérêts,
        conflicto de intereses, conflito de interesses, конфликт интересов""",
    "ethics": """ethics, ethical approval, ethical statement, consent, informed consent, patient
        consent, institutional review board, compliance with ethical""",
    "appendix": """appendix, appendices, annex, annexe, annexes, anhang, anexo,
        anexos, apéndice, apêndice, appendice, bijlage, приложение, 附录, 付録""",
    "references": """references, reference, bibliography, literature cited, works
        cited, literatur, literaturverzeichnis, références, bibliographie,
        referencias, referências, bibliografía, литература, список литературы,
        参考文献""",
    "contents": """contents, table of contents, list of figures, list of tables,
        index, inhalt, inhaltsverzeichnis, sommaire, table des matières, índice,
        sumário, содержание, оглавление, 目录, 目次""",
    "figure": """figure, fig, figs, figura, abbildung, abb, bild, figuur, rysunek,
        rys, şekil, gambar, gráfico, grafik, scheme, chart, plate, graph, photo, map,
        exhibit, listing, algorithm, supplementary figure, extended data fig, рис,
        рисунок, 图, 図, 그림""",
    "table": """table, tab, tabelle, tableau, tabla, tabela, tabella, tabel, tablo,
        cuadro, quadro, supplementary table, таблица, табл, 表, 표""",
    "source": "note, notes, source, sources, quelle, fuente, fonte, anmerkung, источник, legend",
    "theorem": """theorem, lemma, proof, proposition, corollary, definition, remark, example,
        claim, assumption, step, satz, beweis, théorème, preuve, teorema, demonstração, теорема""",
    "received": """received, revised, accepted, submitted, manuscript received, date
        of submission, eingereicht, eingegangen, angenommen, reçu, accepté, recibido,
        aceptado, recebido, aceito, aprovado, поступила, 收稿日期""",
    "published": """published, available online, first published, date of publication, epub,
        online, publication date, advance access, veröffentlicht, publié, publicado, dated,
        date""",
    "licence": """copyright, open access, license, licence, licensee, this is an open, this article
        is, this work is licensed, permission to make, all rights reserved, issn, eissn, isbn,
        published by, creative commons, distributed under, downloaded from, preprint, arxiv,
        journal homepage, contents lists, check for updates, terms of use, general rights, take
        down policy, nutzungsbedingungen, download date, downloaded""",
    "citation": """citation, cite this, cite as, how to cite, to cite this, please cite, to link
        to, acm reference format, suggested citation, recommended citation, for citation, doi,
        digital object identifier, empfohlene zitierung, para citar, como citar, pour citer, для
        цитирования""",
    "contact": """correspondence, corresponding, address correspondence, address for
        correspondence, for correspondence, author for correspondence, to whom correspondence,
        contact, email, emails, electronic address, tel, phone, fax, orcid, present address,
        current address, reprint requests, these authors, equal contribution, korrespondenz,
        kontakt, correspondencia""",
    "editor": """academic editors, handling editors, guest editors, associate editors, reviewer,
        referees, peer reviewers, editor in chief, recommended by, responsible editor,
        editor, editors, edited by, reviewed by, academic editor, handling editor,
        reviewers, associate editor, reviewing editor, section editor, guest editor, communicated
        by, supervisor, supervisors, supervised by, advisor, adviser, committee, examiner,
        betreuer, gutachter, erstgutachter, directeur, sous la direction, director, tutor, tutora,
        orientador, orientadora, руководитель, научный руководитель, 指导教师, 导师, 指導教員""",
    "authors": """author details, author information, authors information, author affiliations,
        affiliations, affiliation, authors addresses, authors address, authors, author, by, from
        the, about the authors, biography, biographies, notes on contributors, presented by,
        submitted by, vorgelegt von, verfasser, présenté par, présentée par, auteur, presentado
        por, autor, autora, автор, выполнил, выполнила, студент, студентка, обучающийся, 作者,
        姓名, 学生姓名, 著者, 氏名""",
    "genre": """research article, original article, original research, research paper, article,
        review, review article, original paper, research, short communication, brief report,
        letter, editorial, commentary, open, full paper, regular article, working paper, technical
        report, thesis, a thesis, a dissertation, dissertation, doctor of philosophy, master
        thesis, masters thesis, bachelor thesis, discussion paper, masterarbeit, bachelorarbeit,
        thèse, mémoire, tesis, trabajo fin, tese, dissertação, monografia, trabalho de conclusão,
        диссертация, выпускная квалификационная, 硕士学位论文, 博士学位论文, 修士論文, 博士論文""",
    "organisation": """department, departments, dept, departamento, département, dipartimento,
        division, faculty, school, institute, institut, instituto, university, universität,
        université, universidad, universidade, laboratory, college, center for, centre for,
        graduate school, key laboratory, state key, fakultät, fachbereich, faculté, facultad,
        faculdade, escuela, факультет, кафедра, министерство, федеральное""",
}
CUES = ("", *_PHRASES)
# How a cue stands in its line.
WHOLE_LINE, LABEL, NUMBERED, IN_TEXT = 1, 2, 3, 4

HAN = re.compile("[\u3040-\u9fff]+")
_WORD = re.compile(r"[^\W\d_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_NUMBER = re.compile(
    r"(?:#+ )?(?:§ ?)?(?:(?P<decimal>(?:\d\d?|[A-Z](?=\.\d))(?:\. ?\d\d?){0,4})"
    r"(?:\.?\s+\|?\s*|\.?(?=[A-ZА-Я\u3040-\u9fff][^\W\d_])|\.?$)"
    r"|(?P<roman>[IVX]{1,5})(?:\.\s*|\s+(?=[A-Z]))|(?P<letter>[A-Z])(?:[.)]\s+|\t)"
    r"|(?P<item>\(?(?:\d\d?|[a-z]|[ivx]{2,4})\)|[a-z]\.)\s+"
    r"|(?P<bullet>[•●○◦▪■□‣∙►➢\ue000-\uf8ff]|[-–—*] )\s*)"
)
NUMBER_FORMS = ("", "decimal", "roman", "letter", "item", "bullet")
DECIMAL, ROMAN, LETTER = map(NUMBER_FORMS.index, ("decimal", "roman", "letter"))
_AFTER_CUE = re.compile(r"(\.? ?(?:[A-Z]?[-.]?\d|[IVX]+\b|[A-Z]\b))|\]? ?[:：.—–|-]")


def plain(text: str) -> str:
    """Return a text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))


_CUE_OF = {
    "".join(_WORD.findall(plain(phrase))): number
    for number, phrases in enumerate(_PHRASES.values(), 1)
    for phrase in phrases.split(",")
}
_OPENINGS = {key[:length] for key in _CUE_OF for length in range(1, len(key) + 1)}


def cue_numbers(*names: str) -> list[int]:
    return list(map(CUES.index, names))


class Opening(NamedTuple):
    """How a line begins: the form and the text of its number, and the cue after that."""

    form: int = 0
    number: str = ""
    words: int = 0  # the offset after the number
    cue: int = 0
    standing: int = 0
    end: int = 0  # the offset after the cue and its sign


_PLAIN = Opening()


def opening_of(line: str) -> Opening:
    form, number, start = 0, "", 0
    if match := _NUMBER.match(line):
        kind = str(match.lastgroup)
        form, number, start = NUMBER_FORMS.index(kind), match[kind].replace(" ", ""), match.end()
    key, cue, end = "", 0, 0
    # The letters of a heading may be spaced out, so words are added up.
    for word in _WORD.finditer(line, start, start + 70):
        if (key := key + plain(word[0])) not in _OPENINGS or (
            not end and word.start() > start + 40
        ):
            break
        if key in _CUE_OF:
            cue, end = _CUE_OF[key], word.end()
    if not cue:
        return Opening(form, number, start) if form else _PLAIN
    if not line[end:].strip(" :：.—–|*]"):
        return Opening(form, number, start, cue, WHOLE_LINE, len(line))
    if sign := _AFTER_CUE.match(line, end):
        return Opening(form, number, start, cue, NUMBERED if sign[1] else LABEL, sign.end())
    return Opening(form, number, start, cue, IN_TEXT, end)


# Words that may stand anywhere in a line, each with a bit of its own.
_INSIDE = (
    r"Univers|Institu|Depart[ae]?m|Départem|Dipartim|Hospital|Laborato|Facult|Fakultät|School of"
    r"|College|Cent(?:er|re|ro) |Academy|Hochschule|Clinic\b|Inc\.|GmbH|Ltd"
    r"|Research\b|Labs?\b|Corporation|Foundation|Council|Museum|Observator|Pol[iy]te[ck]h?ni"
    r"|UNIVERS|INSTITU|FACUL|DEPART|(?i:ниверситет|нститут)|大学|学院|研究[所院]",
    r"@\w",
    r"10\.\d{4}|https?:|www\.",
    r"©|Creative Commons|icen[sc]e|rights reserved|ISSN",
    r", (?:USA|UK|U\.S\.A|United \w+|China|P\. ?R\. China|Japan|Germany|France|Italy|Spain|India"
    r"|Canada|Australia|Bra[sz]il|(?:Republic of |South )?Korea|(?:[Tt]he )?Netherlands|Sweden|Iran"
    r"|Switzerland|Poland|Turkey|Russia|Taiwan|Belgium|Austria|Denmark|Norway|Finland|Egypt|Mexico"
    r"|Portugal|Israel|Greece|Indonesia|Malaysia|Thailand|Pakistan|Nigeria|Ethiopia"
    r"|[A-Z]{2} \d{5})",
)
INSIDE = tuple(map(re.compile, _INSIDE))
