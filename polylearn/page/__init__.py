"""The Python that runs inside the book's page, where it takes the place of Jupyter's kernel.

jobs       what the page may ask for
needs      which cells above a cell must run first
running    running them
output     what a cell prints, shows and raises
absent     what a browser lacks, and what takes its place
drawing    the part of matplotlib that the course teaches
own_file   the steps of the form that studies the reader's own file
upload     how cells reach that form's study
printable  the reader's own cells, as a page to print or send
"""
