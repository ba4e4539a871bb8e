"""Rebuild the PDF and DOCX samples: python make.py [NAME...]. The PDFs need Chromium."""

import subprocess
import sys
from pathlib import Path

import docx
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.shared import Inches, Pt

HERE = Path(__file__).resolve().parent


def bold(paragraph, text, size=None):
    run = paragraph.add_run(text)
    run.bold, run.font.size = True, size and Pt(size)
    return paragraph


def chef(document):
    """Heading styles, dates at a right tab, and the contact details in the page header."""
    header = document.sections[0].header
    bold(header.paragraphs[0], "Amadou Diallo", 20)
    header.add_paragraph("New Orleans, LA 70115 • 504-555-0129 • chef.diallo@example.com")
    document.add_heading("Summary of Qualifications", 1)
    document.add_paragraph("Fourteen years in kitchens, six of them running one.")
    document.add_heading("Culinary Experience", 1)
    for employer, dates, title, *duties in (
        ("THE COPPER PELICAN, New Orleans, LA", "2019 – Present", "Executive Chef",
         "Write four menus a year for a 120-seat dining room.", "Hold food cost at 28%."),
        ("HOTEL BEAUREGARD, Baton Rouge, LA", "2014 – 2019", "Sous Chef",
         "Ran banquets for up to 600 guests."),
        ("MAMA ODILE'S, Lafayette, LA", "2011 – 2014", "Line Cook", "Worked grill and sauté."),
    ):  # fmt: skip
        line = bold(document.add_paragraph(), f"{employer}\t{dates}")
        line.paragraph_format.tab_stops.add_tab_stop(Inches(6), WD_TAB_ALIGNMENT.RIGHT)
        document.add_paragraph().add_run(title).italic = True
        for duty in duties:
            document.add_paragraph(duty, "List Bullet")
    document.add_heading("Education", 1)
    document.add_paragraph("Gulf Coast Culinary Institute, Mobile, AL\t2011")
    document.add_paragraph("Associate of Applied Science, Culinary Arts")
    document.add_heading("Areas of Expertise", 1)
    for skill in ("Menu costing", "Butchery", "Staff training"):
        document.add_paragraph(skill, "List Bullet")


def logistics(document):
    """One table, with the headings in its left column."""
    bold(document.add_paragraph(), "Katarzyna Wójcik", 18)
    document.add_paragraph("k.wojcik@example.com\n(905) 555-0136\nMississauga, ON")
    table = document.add_table(0, 2)
    for heading, *lines in (
        ("Objective", "A planning role in cold-chain distribution."),
        ("Experience", "Warehouse Supervisor at Maple Cold Storage", "November 2019 to present",
         "Schedule 45 people over three shifts.", "Passed every food safety audit."),
        ("", "Dispatcher at Northway Haulage", "April 2016 to October 2019",
         "Routed 28 trucks between Ontario and Michigan."),
        ("Education", "Diploma in Supply Chain Management", "Credit Valley College, 2016"),
        ("Skills", "Inventory control, route planning, WHMIS"),
        ("Languages", "Polish, English"),
    ):  # fmt: skip
        left, right = table.add_row().cells
        bold(left.paragraphs[0], heading)
        right.text = lines[0]
        for line in lines[1:]:
            right.add_paragraph(line, "List Bullet" if line.endswith(".") else None)


def engineer(document):
    """A table with a header row for the jobs, and another for the degrees."""

    def grid(*rows):
        table = document.add_table(0, len(rows[0]))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text

    bold(document.add_paragraph(), "RESUME", 16)
    document.add_paragraph("Name: Yusuf Al-Harthi")
    document.add_paragraph("Mobile: +971 50 555 0147")
    document.add_paragraph("E-mail: yusuf.harthi@example.com")
    bold(document.add_paragraph(), "CAREER OBJECTIVE")
    document.add_paragraph("To deliver bridges and roads safely, on time and within budget.")
    bold(document.add_paragraph(), "EMPLOYMENT RECORD")
    grid(
        ("Organisation", "Designation", "Period"),
        ("Falcon Infrastructure LLC", "Project Engineer", "Feb 2020 – Till date"),
        ("Dune & Delta Consultants", "Site Engineer", "Aug 2016 – Jan 2020"),
        ("Al Noor Readymix", "Quality Control Technician", "Jul 2015 – Jul 2016"),
    )
    bold(document.add_paragraph(), "EDUCATIONAL QUALIFICATIONS")
    grid(
        ("Degree", "University", "Year"),
        ("B.Tech in Civil Engineering", "Coastal Institute of Technology", "2015"),
    )
    bold(document.add_paragraph(), "SOFTWARE SKILLS")
    document.add_paragraph("AutoCAD, Primavera P6, STAAD.Pro")
    bold(document.add_paragraph(), "DECLARATION")
    document.add_paragraph("The above is true to the best of my knowledge.")


def assistant(document):
    """A sidebar and a main column as the two cells of one row."""
    side, main = document.add_table(1, 2).rows[0].cells
    for heading, *lines in (
        ("CONTACT", "PHONE:", "678-555-0103", "EMAIL:", "colette.marsh@example.com"),
        ("HOBBIES", "Quilting", "Bowling"),
    ):
        side.add_paragraph(heading, "Heading 2")
        for line in lines:
            side.add_paragraph(line)
    bold(main.paragraphs[0], "COLETTE\nMARSH", 36)
    main.add_paragraph("Office Manager")
    main.add_paragraph("WORK EXPERIENCE", "Heading 2")
    for head, dates, text in (
        (
            "Peachtree Dental Group – Office Manager",
            "2017–Present",
            "Run billing for six dentists.",
        ),
        ("Tolliver & Webb – Legal Secretary", "2009–2017", "Kept the calendars of four partners."),
    ):
        bold(main.add_paragraph(), head)
        main.add_paragraph(dates)
        main.add_paragraph(text)
    main.add_paragraph("EDUCATION", "Heading 2")
    bold(main.add_paragraph(), "Chattahoochee Business College")
    main.add_paragraph("2007–2009")
    main.add_paragraph("Associate Degree in Office Administration")


def driver(document):
    """No styles at all. Each job is a table of two rows, then its duties."""
    for line in ("Piotr Zielinski", "14 Mill Lane, Swindon SN1 4AB", "Tel 07700 900765"):
        document.add_paragraph(line)
    document.add_paragraph("Employment history")
    for *cells, duty in (
        ("HGV Class 1 Driver", "Mar 2019 - Present", "Wessex Freightways", "Swindon",
         "Night trunking between depots, with a clean tachograph record."),
        ("Forklift Operator", "Oct 2015 - Feb 2019", "Brunel Builders Merchants", "Reading",
         "Loaded up to 30 lorries a shift."),
    ):  # fmt: skip
        table = document.add_table(2, 2)
        for at, text in enumerate(cells):
            table.cell(*divmod(at, 2)).text = text
        document.add_paragraph(duty, "List Bullet")
    for line in ("Licences", "Driver CPC, valid to 2028", "Interests", "Fishing, five-a-side"):
        document.add_paragraph(line)


def main(names):
    for build in (chef, logistics, engineer, assistant, driver):
        if not names or build.__name__ in names:
            build(document := docx.Document())
            document.save(HERE.parent / f"{build.__name__}.docx")
    for page in HERE.glob("*.html"):
        if not names or page.stem in names:
            target = f"--print-to-pdf={HERE.parent / page.stem}.pdf"
            options = "--headless", "--no-sandbox", "--no-pdf-header-footer"
            subprocess.run(["chromium", *options, target, page], check=True, capture_output=True)


if __name__ == "__main__":
    main(sys.argv[1:])
