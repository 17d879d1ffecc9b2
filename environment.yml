# The conda route. Run it from this folder: conda env create -f environment.yml
name: polylearn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.16
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.2,<5
  - matplotlib-base>=3.9,<4  # the full package would pull in Qt
  - nodejs  # its npm fetches the Python that runs in the book's pages
  - numpy>=2.0,<3
  - pandas>=2.2,<4
  - scikit-learn>=1.6,<2
  - pip
  - pip:
      # The course, and the tools that test it and build its book, as pyproject.toml lists them.
      - --editable .[book,test]
