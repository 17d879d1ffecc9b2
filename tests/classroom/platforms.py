"""One made-up class, in each platform's exports and in the names of its hand-ins."""

import csv
import zipfile
from typing import NamedTuple


class Platform(NamedTuple):
    """`files` has the name of a file from Zoë (ID 0071) and from Nan (12). Bo (345) sends none."""

    export: str
    column: str
    files: tuple[str, str]
    own_files: list[str]
    encoding: str = "utf-8"


CANVAS = Platform(
    """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (881),Homework 10 (9),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,6.00,10.00,(read only)
"Ørn, Zoë",5512,0071,zo1,A,,9.00,90
"Na, Nan",345,12,n_n2,B,,8.00,80
"Li, Bo",12,345,bl3,B,5.00,7.00,70
"Student, Test",9001,,c0ffee,A,,,
""",
    "Homework 1",
    ("ørnzoë_5512_70_{}", "nanan_LATE_345_71_{}"),
    ["libo_12_text.html", "libo_LATE_12_link.html"],
    "utf-8-sig",
)
MOODLE_FILES = "Zoë Ørn_31_assignsubmission_file/{}", "Nan Na_32_assignsubmission_file_/{}"
MOODLE = Platform(
    """"First name","Last name","ID number",Institution,"Email address",\
"Assignment: Homework 1 (Real)","Course total (Real)","Last downloaded from this course"
Zoë,Ørn,0071,,zo@example.org,-,9.00,1790000000
Nan,Na,12,,nn@example.org,-,8.00,1790000000
Bo,Li,345,,bl@example.org,5.00,7.00,1790000000
""",
    "Homework 1",
    MOODLE_FILES,
    ["Bo Li_33_assignsubmission_onlinetext/onlinetext.html"],
)
WORKSHEET = Platform(
    """Identifier,"Full name","ID number","Email address",Status,Group,Grade,"Maximum Grade",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 31","Zoë Ørn",0071,zo@example.org,"Submitted for grading",A,,100.00,Monday,-,
"Participant 32","Nan Na",12,nn@example.org,"Submitted for grading - 2 hours late",B,,100.00,-,-,
"Participant 33","Bo Li",345,bl@example.org,"No submission",B,5.00,100.00,-,Monday,Good
""",
    "Grade",
    MOODLE_FILES,
    [],
    "utf-8-sig",
)
BLACKBOARD = Platform(
    """Last Name,First Name,Username,Student ID,Last Access,Total [Total Pts: 16 Score] |4,\
Homework 1 [Total Pts: 6 Score] |881
Ørn,Zoë,zo1,0071,,9,Needs Grading
Na,Nan,n_n2,12,,8,Needs Grading
Li,Bo,n2,345,,7,5.00
Roe_PreviewUser,Pat,proe_previewuser,,,,
""".replace(",", "\t"),
    "Homework 1",
    ("Week_2_zo1_attempt_2026-10-01-23-59-40_{}", "Week_2_n_n2_attempt_2026-10-02-01-05-00_{}"),
    ["Week_2_zo1_attempt_2026-10-01-23-59-40.txt"],
    "utf-16",
)
BRIGHTSPACE = Platform(
    """OrgDefinedId,Username,Last Name,First Name,Homework 1 Points Grade <Numeric MaxPoints:6>,\
Quiz Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#0071,#zo1,Ørn,Zoë,,9,#
#12,#nn2,Na,Nan,,8,#
#345,#bl3,Li,Bo,5,7,#
""",
    "Homework 1",
    ("41-900 - Zoë Ørn - Oct 1, 2026 1159 PM/{}", "42-900 - Nan Na - Oct 2, 2026 105 AM/{}"),
    ["index.html"],
)
PLATFORMS = {
    "canvas": CANVAS,
    "moodle": MOODLE,
    "worksheet": WORKSHEET,
    "blackboard": BLACKBOARD,
    "brightspace": BRIGHTSPACE,
}


def exported(home, platform):
    (home / "export.csv").write_text(platform.export, encoding=platform.encoding)
    return home / "export.csv"


def downloaded(home, files):
    with zipfile.ZipFile(home / "submissions.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return home / "submissions.zip"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
