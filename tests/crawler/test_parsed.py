import random

from ada_url import URL

from likelier.crawler.urls.parsed import Address, parsed

STARTS = ["http://", "HTTPS://", "https://ann@", "http://ann:p:w@d@", "http://:pw@", "https:\\\\", "http:/"]
HOSTS = ["a.example", "www.Bücher.example:8080", "[::1]", "[2001:db8::1]:81", "127.1:80", "a.example.:443"]
SIGNS = [*"/?#@:[]\\ ;=&é%.", "..", "//", "a"]


def test_the_parts_of_an_address_are_those_of_the_standard():
    rng = random.Random(0)
    addresses = [
        rng.choice(STARTS) + rng.choice(HOSTS) + "".join(rng.choices(SIGNS, k=rng.randint(0, 6))) for _ in range(5000)
    ]
    valid = [(url, URL(address)) for address in addresses if (url := parsed(address))]
    assert len(valid) > 2000
    for ours, theirs in valid:
        for part in (*Address._fields, "origin"):
            assert getattr(ours, part) == getattr(theirs, part), (ours.href, part)
