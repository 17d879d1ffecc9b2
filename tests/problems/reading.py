"""Reading a question as a student does: from its words, its tables and its picture."""

import re
from xml.etree import ElementTree

import numpy as np

NUMBER = r"(?<![\w.])−?\d+(?:,\d{3})*(?:\.\d+)?"


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def numbers(text):
    return [value(each) for each in re.findall(NUMBER, text)]


class Sheet:
    """All that the student is shown, and nothing of the answer."""

    def __init__(self, question):
        self.text, self.picture = question.prompt, question.picture
        lines = self.text.replace("*", "").splitlines()
        rows = [line.strip("| ").split(" | ") for line in lines if re.match(r"\| [^:]", line)]
        self.cells = {name: cells for name, *cells in rows}
        self.prose = " ".join(line for line in lines if not line.startswith("|"))
        self.numbers = numbers(self.prose)

    def __contains__(self, pattern):
        return bool(re.search(pattern, self.prose))

    def row(self, name):
        return np.array(numbers(" ".join(self.cells[name])))

    def column(self):
        """The numbers of a table that has a single column of them."""
        return [value(cell) for (cell,) in list(self.cells.values())[1:]]

    def after(self, words):
        return value(re.search(f"{words} ({NUMBER})", self.prose)[1])

    def model(self):
        """The printed formula for ŷ, as a function of its letters."""
        text = re.search(r"ŷ = ((?:[\d+−²\s]|(?<![a-zA-Z])[xucdm]+(?![a-z]))+)", self.prose)[1]
        text = re.sub(r"(?<=[\da-z])(?=[a-z])", "*", text).replace("²", "**2").replace("−", "-")
        return lambda **letters: eval(text, letters)

    def drawn(self):
        """The lines by name, and the dots, measured against the numbers on the axes."""
        svg = ElementTree.fromstring(self.picture)
        parts, ticks, lines = list(svg), {"middle": [], "end": []}, {}
        for i, part in enumerate(parts):
            if part.tag == "text" and part.get("text-anchor") == "start":
                lines[part.text] = _points(parts[i - 2])
            elif part.tag == "text" and re.fullmatch(NUMBER, part.text):
                ticks[part.get("text-anchor")].append((*_points(parts[i - 1])[0], value(part.text)))
        lines["dots"] = [(float(c.get("cx")), float(c.get("cy"))) for c in svg.iter("circle")]
        across, up = np.array(ticks["middle"]), np.array(ticks["end"])
        scales = np.array([np.polyfit(*across[:, [0, 2]].T, 1), np.polyfit(*up[:, 1:].T, 1)])
        found = {name: np.array(points) for name, points in lines.items() if len(points)}
        for points in found.values():
            assert up[:, 1].min() <= points[:, 1].min() <= points[:, 1].max() <= up[:, 1].max()
        return {name: (p * scales[:, 0] + scales[:, 1]).round(1).T for name, p in found.items()}


def _points(line):
    return [tuple(map(float, pair.split(","))) for pair in line.get("points").split()]
