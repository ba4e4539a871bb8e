"""What documents call their parts, in each language. Alternatives are separated by |."""

LANGUAGES = {"en": 46, "de": 14, "fr": 7, "es": 6, "pt": 5, "it": 5, "ru": 7, "zh": 6, "ja": 4}

_WORDING = {
    "list": {
        "en": "References|References|References|References|References|Bibliography|Works Cited"
        "|Literature Cited|Reference list|References and Notes|Notes and references|Literature"
        "|Further reading|Selected bibliography|Sources|List of References|Reference|Citations"
        "|Supplementary References|References cited|Readings",
        "de": "Literatur|Literatur|Literaturverzeichnis|Quellen|Quellen und Literatur|Bibliographie"
        "|Weiterführende Literatur|Literaturhinweise|Verwendete Literatur|Zum Weiterlesen"
        "|Bibliografie / Bibliography|Literatur zum Thema|Ausgewählte Literatur",
        "fr": "Bibliographie|Références|Références bibliographiques|Ouvrages cités|Sources",
        "es": "Bibliografía|Referencias|Referencias bibliográficas|Obras citadas|Fuentes",
        "pt": "Referências|Referências bibliográficas|Bibliografia|Obras consultadas",
        "it": "Bibliografia|Riferimenti bibliografici|Opere citate|Fonti e bibliografia",
        "ru": "Список литературы|Литература"
        "|Список использованных источников|Библиография"
        "|Список используемой литературы"
        "|Библиографический список|Источники",
        "zh": "参考文献|参考文献|参 考 文 献|参考文献：|主要参考文献"
        "|[参考文献]|参考文献(References):",
        "ja": "参考文献|引用文献|文献|文 献|参考文献一覧|引用・参考文献|参考資料",
    },
    "sublist": {
        "en": "Primary sources|Secondary sources|Books|Journal articles|Websites|Reports|Data"
        "|Unpublished works|Online resources|Other sources|Archival material|Newspapers",
        "de": "Primärliteratur|Sekundärliteratur|Internetquellen|Monographien|Aufsätze|Quellen",
        "fr": "Sources primaires|Ouvrages|Articles|Études critiques|Sitographie|Corpus|Thèses",
        "es": "Libros|Artículos|Fuentes primarias|Recursos electrónicos|Páginas web",
        "pt": "Livros|Artigos|Fontes primárias|Documentos eletrônicos",
        "it": "Fonti|Monografie|Articoli|Sitografia|Letteratura critica",
        "ru": "Книги|Статьи|Электронные ресурсы|Литература на иностранных языках",
        "zh": "中文文献|英文文献|一、著作|二、期刊论文",
        "ja": "日本語文献|英語文献|ウェブサイト",
    },
    "notes": {
        "en": "Notes|Notes|Endnotes|Footnotes|End notes|Notes to chapter 2",
        "de": "Anmerkungen|Endnoten|Fußnoten",
        "fr": "Notes",
        "es": "Notas",
        "pt": "Notas",
        "it": "Note",
        "ru": "Примечания",
        "zh": "注释|注 释",
        "ja": "注|註|脚注",
    },
    "section": {
        "en": "Introduction|Methods|Results|Discussion|Conclusion|Related work|Literature review"
        "|Data sources|Reference values|Background|Summary|Proofs|Interview guide",
        "de": "Einleitung|Fazit|Ergebnisse|Ausblick|Forschungsstand|Literaturüberblick",
        "fr": "Introduction|Conclusion|Résultats|Revue de la littérature",
        "es": "Introducción|Conclusiones|Resultados|Revisión de la literatura",
        "pt": "Introdução|Conclusão|Resultados|Referencial teórico",
        "it": "Introduzione|Conclusioni|Risultati",
        "ru": "Введение|Заключение|Выводы|Обзор литературы",
        "zh": "引言|结论|实验结果|文献综述",
        "ja": "はじめに|結論|考察|先行研究",
    },
    "after": {
        "en": "Appendix|Appendix A|A Appendix|Acknowledgements|Supplementary material|Tables"
        "|Figure legends|About the authors|Funding|Author contributions|Abstract|Appendix B: Data",
        "de": "Anhang|Danksagung|Zur Person|Abstract|Zusammenfassung|Über die Autorin|Summary"
        "|Eidesstattliche Erklärung|Impressum",
        "fr": "Annexes|Annexe A|Remerciements|Résumé",
        "es": "Anexos|Apéndice A|Agradecimientos|Resumen",
        "pt": "Anexo A|Apêndices|Agradecimentos|Resumo",
        "it": "Appendice|Ringraziamenti|Allegati",
        "ru": "Приложение А|Приложения|Приложение 1|Сведения об авторах",
        "zh": "附录|致谢|致 谢|作者简介",
        "ja": "付録|謝辞|付録 A",
    },
    "index": {
        "en": "Index|Name index|Author index|Subject index|Index of names|Language index",
        "de": "Register|Personenregister|Sachregister|Namensregister",
        "fr": "Index|Index des noms",
        "es": "Índice onomástico|Índice analítico",
        "pt": "Índice remissivo",
        "it": "Indice dei nomi",
        "ru": "Указатель имён|Предметный указатель",
        "zh": "索引",
        "ja": "索引|人名索引",
    },
    "contents": {
        "en": "Contents|Table of Contents|List of Figures|List of Tables",
        "de": "Inhalt|Inhaltsverzeichnis|Abbildungsverzeichnis",
        "fr": "Table des matières|Sommaire|Table des figures",
        "es": "Índice|Índice de figuras",
        "pt": "Sumário|Lista de figuras",
        "it": "Indice",
        "ru": "Содержание|Оглавление",
        "zh": "目录|目 录",
        "ja": "目次",
    },
    "series": {
        "en": "Recent working papers|Also in this series|Previous issues|Forthcoming titles"
        "|Other publications of the Institute|Discussion Papers|List of publications"
        "|In this series|Titles in the series|Published in this series|Other titles of interest"
        "|Books in this series|Series list|By the same author",
        "de": "Bisher erschienen|In dieser Reihe sind erschienen|Publikationen des Instituts"
        "|Schriftenreihe|Arbeitsberichte des Zentrums|Neuere Veröffentlichungen",
        "fr": "Dans la même collection|Déjà parus dans la collection",
    },
    "cite": {
        "en": "Citation|How to Cite|Originally published in|Cite this article as|Cite as"
        "|How to cite this article|To cite this article|To cite this version|Please cite as"
        "|Please cite this article in press as|Recommended citation|Suggested citation"
        "|This chapter should be cited as|Citation for published version|ACM Reference Format"
        "|For citation|Cite this|This article may be cited as|First published in",
        "de": "Empfohlene Zitierung / Suggested Citation|Zitiervorschlag|Zitierweise"
        "|Bitte zitieren als|Erstveröffentlichung in|Zuerst erschienen in",
        "fr": "Pour citer cet article |Citer ce document |Référence électronique ",
        "es": "Cómo citar este artículo|Para citar este artículo|Citar como",
        "pt": "Como citar este artigo|Para citar este artigo|Como citar",
        "it": "Per citare questo articolo|Come citare",
        "ru": "Для цитирования|Образец цитирования",
        "zh": "引用格式|引用本文",
    },
    "works": {
        "en": "Publications|Selected publications|List of publications|Journal publications",
        "de": "Publikationen|Veröffentlichungen|Schriftenverzeichnis",
        "ru": "Публикации",
    },
    "caption": {
        "en": "Table|Figure|Fig.",
        "de": "Tabelle|Abbildung|Abb.",
        "fr": "Tableau|Figure",
        "es": "Tabla|Figura",
        "pt": "Tabela|Figura",
        "it": "Tabella|Figura",
        "ru": "Таблица|Рисунок|Рис.",
        "zh": "表|图",
        "ja": "表|図",
    },
    "source": {
        "en": "Source:|Sources:|Note:",
        "de": "Quelle:",
        "fr": "Source :",
        "es": "Fuente:",
        "pt": "Fonte:",
        "it": "Fonte:",
        "ru": "Источник:",
        "zh": "资料来源：",
        "ja": "出典：",
    },
    "and": {
        "en": "and|and|&",
        "de": "und|&|u.",
        "fr": "et",
        "es": "y",
        "pt": "e",
        "it": "e",
        "ru": "и",
    },
    "others": {"en": "et al.", "de": "et al.|u.a.|u. a.", "ru": "и др.|[и др.]"},
    "in": {"en": "In|In:|in", "de": "In:|in:", "fr": "In|dans|In :", "es": "En|En:", "it": "in"},
    "editors": {
        "en": "(Eds.)|(ed.)|editors|eds.",
        "de": "(Hrsg.)|(Hg.)",
        "fr": "(dir.)|(éd.)",
        "es": "(eds.)|(coord.)",
        "pt": "(Org.)",
        "it": "(a cura di)",
    },
    "pages": {"en": "pp. |pages |p. ||", "de": "S. |S. |", "fr": "p. |pp. ", "es": "pp. |págs. "},
    "link": {
        "en": "||URL |Available at: |Retrieved from |[Online]. Available: |Available from: ",
        "de": "|URL: |Online unter: |Verfügbar unter |Online: ",
        "fr": "|URL : |En ligne : |Disponible sur : ",
        "es": "|Disponible en: |Recuperado de ",
        "pt": "Disponível em: ",
        "it": "|Disponibile su ",
        "ru": "URL: |Режим доступа: ",
        "zh": "",
        "ja": "|URL: ",
    },
    "accessed": {
        "en": "(accessed 3 May {})|Accessed March 12, {}|[cited {} Jan 4]|(visited on 02/11/{})",
        "de": "(Zugriff: 12.03.{})|[Stand: 1.2.{}]|Zuletzt abgerufen am 4. Mai {}",
        "fr": "(consulté le 3 mai {})",
        "es": "(visitado 12-03-{})",
        "pt": "Acesso em: 3 mar. {}",
        "it": "(consultato il 3 maggio {})",
        "ru": "(дата обращения: 12.03.{})",
        "zh": "[{}-03-12]",
        "ja": "({}年3月12日閲覧)|(参照 {}-03-12)|（閲覧日：{} 年 3 月 12 日）",
    },
    "see": {
        "en": "See|See also|See, e.g.,|Cf.|Quoted in|For a survey, see",
        "de": "Vgl.|Vgl.|Siehe|Vgl. dazu|So auch|Zit. nach",
        "fr": "Voir|Cf.",
        "es": "Véase|Cfr.",
        "pt": "Ver|Cf.",
        "it": "Cfr.|Vedi",
        "ru": "См.:|См. также",
        "zh": "参见",
        "ja": "参照：",
    },
    "ibid": {
        "en": "Ibid.|ibid|Id. at {}.|Ibid., p. {}.|{name}, supra note 3, at {}.|{name} (n 4) {}.",
        "de": "Ebd.|Ebd., S. {}.|Vgl. ebd.|{name} (Anm. 2), S. {}.|{name}, a.a.O., S. {}.",
        "fr": "Ibid., p. {}.|{name}, op. cit., p. {}.",
        "it": "Ivi, p. {}.|Ibidem.|{name}, op. cit., p. {}.",
        "ru": "Там же.|Там же. С. {}.|{name} Указ. соч. С. {}.",
        "zh": "同上，第{}页。",
        "ja": "同上、{}頁。|前掲書、{}頁。",
    },
    # The commonest words of running text.
    "glue": {
        "de": "der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als "
        "auch es an werden aus er hat dass sie nach wird bei einer um am sind noch wie diese aber",
        "fr": "de la le et les des en un du une que est pour qui dans a par plus pas au sur ne se "
        "ce il sont avec nous cette mais ou elle comme être",
        "es": "de la que el en y a los se del las un por con no una su para es al lo como más o "
        "pero sus ha este son esta puede fue",
        "pt": "de a o que e do da em um para é com não uma os no se na por mais as dos como mas "
        "foi ao das tem são ser pode",
        "it": "di e il la che in a per un è del non i le si con una della da sono al come più "
        "anche questo ma ha essere",
        "ru": "и в не на что с по как это к для из при от но а также является может быть были "
        "который которые этом его их",
        "zh": "的 了 是 在 和 我们 可以 通过 进行 对 为 这 中 将 由于 因此 本文",
        "ja": "の は が を に で と する した である として ている これ その また について られる",
    },
}


def wordings(kind: str, language: str) -> list[str]:
    """The alternatives, or those of English where the language has none."""
    found = _WORDING[kind].get(language, _WORDING[kind].get("en", ""))
    return found.split(" " if kind == "glue" else "|")
