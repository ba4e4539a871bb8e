"""Invented values for the fields of lists. Each function draws a style, and returns its writer."""

import string
from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random

from faker import Faker

Writer = Callable[[], str]
LOCALES = ("en_US", "en_US", "en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "pl_PL", "ru_RU", "ja_JP")
_FAKERS = {locale: Faker(locale) for locale in set(LOCALES)}
_DATES = (
    "%Y-%m-%d", "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%m/%d/%y", "%Y%m%d", "%d %b %Y",
    "%b %e", "%B %-d, %Y", "%d-%b-%Y", "%a %b %d", "%-d/%-m/%Y", "%m-%d", "%d/%b/%Y",
)  # fmt: skip
_TIMES = (
    "%H:%M:%S",
    "%H:%M:%S",
    "%H:%M:%S.%f",
    "%H:%M:%S,%f",
    "%H:%M",
    "%-I:%M:%S %p",
    "%H%M%S",
    "%s",
)
_LEVELS = (
    "INFO INFO INFO WARN ERROR DEBUG",
    "INFO WARNING CRITICAL",
    "I I W E D",
    "LOG LOG DETAIL",
)


class Values:
    """The values of one list."""

    def __init__(self, dice: Random) -> None:
        self.dice, self.fake, self.english = dice, _FAKERS[dice.choice(LOCALES)], _FAKERS["en_US"]
        for faker in (self.fake, self.english):
            faker.seed_instance(dice.random())

    def one(self, *choices):
        return self.dice.choice(choices)

    def few(self, write: Writer, *sizes: int) -> Writer:
        """Draw from a small stock, the first values most often."""
        stock = [write() for _ in range(self.one(*sizes))]
        weights = [1 / rank for rank in range(1, len(stock) + 1)]
        return lambda: self.dice.choices(stock, weights)[0]

    def mixed(self, *writers: Writer) -> Writer:
        chosen = self.dice.sample(writers, min(len(writers), self.one(1, 1, 2, 3)))
        return lambda: self.one(*chosen)()

    def cased(self, write: Writer) -> Writer:
        case = self.one(str, str, str, str, str.upper, str.title, str.lower)
        return lambda: case(write())

    def words(self, low: int, high: int, between: str = " ", case=str) -> str:
        return between.join(map(case, self.english.words(self.dice.randint(low, high))))

    def _moments(self, form: str, step: int) -> Writer:
        now, cut = [datetime(2005, 1, 1) + timedelta(self.dice.uniform(0, 7000))], self.one(3, 3, 0)

        def write() -> str:
            now[0] += timedelta(seconds=self.dice.uniform(0, step))
            return now[0].strftime(form)[: -cut if cut and "%f" in form else None]

        return write

    def date(self) -> Writer:
        return self._moments(self.one(*_DATES), self.one(1, 20_000, 3_000_000))

    def time(self) -> Writer:
        return self._moments(self.one(*_TIMES), self.one(1, 300, 20_000))

    def number(self) -> Writer:
        low = self.one(0, 0, 1, 2, 3, 5)
        high = low + self.one(1, 1, 2, 4)
        return lambda: str(int(10 ** self.dice.uniform(low, high)))

    def pid(self) -> Writer:
        return self.few(self.number(), 1, 4, 30)

    def level(self) -> Writer:
        names = self.one(*_LEVELS).split()
        return self.cased(lambda: self.one(*names))

    def code(self) -> Writer:
        forms = ("??-####", "###-#-##-######-#", "?###", "#####", "???###?", "##.###.##", "??/##")
        return self.mixed(*(
            lambda form=form: self.fake.bothify(form, string.ascii_uppercase) for form in forms
        ))  # fmt: skip

    def digest(self) -> Writer:
        size = self.one(7, 12, 36)
        return self.mixed(lambda: self.fake.uuid4()[:size], lambda: hex(self.dice.getrandbits(32)))

    def tuple(self) -> Writer:
        parts = self.dice.choices((self.digest(), self.number(), self.code(), lambda: "-"), k=4)
        between, sizes = self.one(" ", " ", ":", ","), self.one((2,), (4,), (1, 4), (1, 2, 3))
        return lambda: between.join(write() for write in parts[: self.one(*sizes)])

    def component(self) -> Writer:
        words = self.words
        write = self.mixed(
            lambda: words(1, 1),
            lambda: words(1, 3, "", str.title),
            lambda: words(1, 4, "."),
            lambda: f"{words(1, 4, '.')}.{words(1, 2, '', str.title)}",
            lambda: words(1, 3, self.one("_", "-", "/", "::")),
            lambda: words(1, 1).upper()[:4],
            lambda: f"{words(1, 2, '_')}.py:{self.dice.randint(9, 900)}",
        )
        return self.few(write, 2, 6, 20)

    def thread(self) -> Writer:
        write = self.mixed(
            self.number(),
            lambda: self.one("main", f"{self.words(1, 3, '-')}-{self.dice.randint(1, 20)}"),
            lambda: f"{self.words(1, 3).capitalize()} {self.one('#', '')}{self.dice.randint(1, 9)}",
        )
        return self.few(write, 3, 12)

    def host(self) -> Writer:
        fake = self.english
        return self.few(self.mixed(fake.ipv4, fake.hostname, lambda: fake.hostname(0)), 1, 5, 30)

    def content(self) -> Writer:
        """Messages with the signs and the numbers that also stand before them."""
        fake, words = self.english, self.words
        slots = [self.number(), self.number(), self.digest(), self.time(), self.component()]
        slots += [fake.ipv4, fake.file_path, fake.user_name, self.level()]
        frames = ("{}", "{}", "{}", "({})", "[{}]", "'{}'", '"{}"', "{}:", "{},", "- {}", "id={}")

        def template() -> list[tuple[str, Writer]]:
            return [
                (self.one(*frames), self.one(*slots))
                if self.dice.random() < (0.4 if at else 0.1)
                else (
                    self.one("{}", "{}", "{}", "{}:", "{},", "{}."),
                    self.few(lambda: words(1, 3), 1),
                )
                for at in range(self.one(1, 2, 3, 4, 6, 9, 14))
            ]

        stock, capital = [template() for _ in range(self.one(3, 8, 25))], self.dice.random() < 0.6

        def write() -> str:
            text = " ".join(frame.format(slot()) for frame, slot in self.one(*stock)).rstrip(",")
            return text[0].upper() + text[1:] if capital else text

        return write

    def name(self) -> Writer:
        first, last = self.fake.first_name, self.fake.last_name
        return self.cased(self.one(
            self.fake.name, self.fake.name, lambda: f"{last()}, {first()}",
            lambda: f"{first()[0]}. {last()}", last,
            lambda: self.one(" & ", " and ").join(
                f"{first()} {last()}" for _ in range(self.one(1, 1, 2))
            ),
        ))  # fmt: skip

    def title(self) -> Writer:
        case = self.one(str.title, str.capitalize)
        joins = (*[" "] * 6, ": ", ", ", " of the ", "'s ", "-", " & ")
        ends = (*[""] * 9, "?", " (2nd ed.)", " II", " 2", ", vol. 3")
        return lambda: (
            case(self.words(1, 2) + self.one(*joins) + self.words(0, 3)).strip(" :,-&")
            + self.one(*ends)
        )

    def goods(self) -> Writer:
        ends = (
            "",
            "",
            "",
            "",
            " 500 g",
            ", large",
            " (blue)",
            " 2x4",
            " 1.5L",
            " M8",
            " No. 5",
            ' 12"',
        )
        return self.cased(lambda: self.words(1, 4).capitalize() + self.one(*ends))

    def price(self) -> Writer:
        form = self.one("${}", "£{}", "{} €", "{}", "{}", "EUR {}", "{} kr")
        number, swap = self.one("{:.2f}", "{:,.2f}", "{:,.0f}"), self.one({}, {}, {44: 46, 46: 44})
        return lambda: form.format(number.format(10 ** self.dice.uniform(0, 3.4)).translate(swap))

    def quantity(self) -> Writer:
        units = self.dice.sample(("kg", "g", "ml", "pcs", "m", "pp.", "oz", "x"), self.one(1, 3))
        between = self.one(" ", " ", "")
        return lambda: f"{self.one(1, 2, 6, 12, 250, 500, 0.5)}{between}{self.one(*units)}"

    def year(self) -> Writer:
        return lambda: str(self.dice.randint(1890, 2025))

    def category(self) -> Writer:
        return self.few(self.cased(lambda: self.words(1, self.one(1, 1, 2)).capitalize()), 2, 5, 9)

    def phone(self) -> Writer:
        form = self.one("(###) ###-####", "###-####", "+## ## #### ####", "0### ######", "x####")
        return self.one(self.fake.phone_number, lambda: self.fake.numerify(form))

    def mail(self) -> Writer:
        return self.one(self.english.email, self.english.company_email)

    def link(self) -> Writer:
        return self.one(self.english.url, self.english.domain_name, self.english.file_path)

    def street(self) -> Writer:
        return lambda: " ".join(self.fake.street_address().split())

    def city(self) -> Writer:
        return self.cased(self.fake.city)

    def postcode(self) -> Writer:
        return self.fake.postcode

    def company(self) -> Writer:
        return self.one(self.fake.company, self.few(self.fake.company, 6))

    def job(self) -> Writer:
        return self.one(self.fake.job, self.few(self.fake.job, 6))
