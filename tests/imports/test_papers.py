"""One paper as each reference manager writes it."""

import json

import pytest
from import_samples import records_of, stream

from likelier.profile.formats.records import Skip

DOI, URL = "10.5555/ice_1<2>", "https://press.example/ice"
ABSTRACT = "Meltwater pools behind a moraine in 40% of R&D sites. " * 4 + "Névé thins."
FILES = {
    "bibtex": r"""@string{j = "Ice"} @comment{made by hand}
@Article{ice, Title = {Reading {Ice}
   Cores}, author = {M{\"u}ller, A. and Bo {van Roe} and others}, journal = j, year = 2020, month = mar, day = 4,
  doi = {https://doi.org/10.5555/ice\_1<2>}, url = {https://press.example/ice}, keywords = {cold; old},
  abstract = {ABSTRACT N\'ev\'e thins.}}""".replace("ABSTRACT", ABSTRACT.removesuffix(" Névé thins.")),
    "ris": "TY  - JOUR\nT1  - Reading <i>Ice</i> Cores\nAU  - Müller, A.\nAU  - van Roe, Bo\nDA  - 2020/03/04/\n"
    f"DO  - doi:{DOI}\nUR  - {URL}\nN2  - {ABSTRACT[:53]}\n{ABSTRACT[54:]}\nKW  - cold\nKW  - old\nER  - \n",
    "csl": json.dumps(
        [
            {
                "type": "article-journal",
                "title": "Reading Ice Cores",
                "author": [
                    {"family": "Müller", "given": "A."},
                    {"family": "Roe", "given": "Bo", "non-dropping-particle": "van"},
                ],
                "issued": {"date-parts": [["2020", 3, 4]]},
                "DOI": DOI,
                "URL": URL,
                "abstract": ABSTRACT,
                "keyword": "cold, old",
            }
        ]
    ),
    "zotero": '\ufeff"Key","Item Type","Author","Title","DOI","Url","Abstract Note","Date","Date Added","Manual Tags"\n'
    f'"K1","journalArticle","Müller, A.; van Roe, Bo","Reading Ice Cores","{DOI}","{URL}","{ABSTRACT}","2020-03-04",'
    '"2024-01-02 10:00:00","cold; old"',
}


@pytest.mark.parametrize("format", FILES)
def test_a_paper_has_its_doi_abstract_and_authors(library, format):
    assert library.imports.add(stream(FILES[format])).format == format
    page = library.pages.get(URL, text=True)
    assert (page.url, page.title) == ("https://doi.org/10.5555/ice_1%3C2%3E", "Reading Ice Cores")
    assert (page.authors, page.text) == (["A. Müller", "Bo van Roe"], f"{ABSTRACT}\n\ncold, old")
    assert page.to_json()["published"] == "2020-03-04T00:00:00Z"
    assert [(rating.page.id, rating.stars) for rating in library.profile().ratings()] == [(page.id, 4)]


def test_untidy_bibtex():
    _, records = records_of(
        r"""@book{a, title = {No address}}
        @misc{b, title = {Never closed
        @misc{c, title = {Preprint \emph}, eprint = {2401.01234v2}, archivePrefix = {arXiv}}
        @article{d, title = {One}, title = {Two}, journal = {arXiv preprint arXiv:hep-th/9901001}}"""
    )
    assert records[0] == Skip(1, "No DOI or address", "No address")
    assert "line 2" in records[1].reason
    assert [page.url for page in records[2:]] == [
        f"https://arxiv.org/abs/{n}" for n in ("2401.01234", "hep-th/9901001")
    ]


def test_papers_that_share_an_address_stay_apart(library):
    table = "Title,DOI,Abstract\nOne,10.5555/1,\n"
    references = "".join(f"TY  - CHAP\nDO  - 10.5555/{number}\nUR  - {URL}\nER  - \n" for number in (1, 2))
    assert library.imports.add(stream(references)).added == 2
    assert library.imports.add(stream(table)).known == 1
