import pytest


@pytest.fixture
def make_pdf():
    """Makes a PDF from pages, each a list of lines, where a line is a text or a pair of a type size and a text."""

    def make(pages, info=""):
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
            f"<<{info}>>",
        ]
        for lines in pages:
            sized = [line if isinstance(line, tuple) else (10, line) for line in lines]
            stream = (
                "BT 50 780 Td " + " ".join(f"/F {size} Tf 0 -{size + 4} Td ({text}) Tj" for size, text in sized) + " ET"
            )
            objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
            objects.append(
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
                "/Resources<</Font<</F 3 0 R>>>>>>"
            )
        kids = " ".join(f"{number} 0 R" for number in range(6, len(objects) + 1, 2))
        objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
        body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
        for number, text in enumerate(objects, 1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{text}\nendobj\n"
        size = len(objects) + 1
        trailer = f"trailer\n<</Size {size}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(body)}\n%%EOF"
        return f"{body}xref\n0 {size}\n{table}{trailer}".encode("latin-1")

    return make
