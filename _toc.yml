format: jb-book
root: book/index
parts:
  - caption: Fitting
    chapters:
      - file: lessons/00-start-here
      - file: lessons/01-scoring
      - file: lessons/02-hypothesis-spaces
      - file: lessons/lab-1-look-first
      - file: lessons/03-underfitting-and-overfitting
      - file: lessons/04-holdouts
      - file: lessons/review-1
  - caption: Tuning
    chapters:
      - file: lessons/05-ridge
      - file: lessons/06-lasso
      - file: lessons/07-cross-validation
      - file: lessons/08-gradient-descent
      - file: lessons/09-grid-search
      - file: lessons/review-2
      - file: lessons/10-capstone
  - caption: Real tables
    chapters:
      - file: lessons/11-messy-tables
      - file: lessons/lab-2-scikit-learn
      - file: lessons/12-reading-a-model
      - file: lessons/13-how-sure
      - file: lessons/lab-3-regression-table
      - file: lessons/review-3
      - file: lessons/14-your-project
  - caption: Reference
    chapters:
      - file: lessons/formulas
      - file: lessons/glossary
      - file: docs/in-the-page
      - file: docs/library
      - file: docs/study
      - file: docs/reading-files
      - file: docs/numerics
      - file: book/reference
      - file: book/accessibility
      - file: book/credits
  - caption: For instructors
    chapters:
      - file: docs/instructors
      - file: docs/homework
      - file: docs/exams
      - file: lessons/marked-reports
      - file: docs/adapting
      - file: docs/publishing
