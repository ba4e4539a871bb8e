"""One self-contained HTML page that shows what was tagged, and why."""

from farfield.report.pages import evaluation_page as evaluation_page
from farfield.report.pages import page as page
from farfield.report.pages import write_report as write_report
