title: Fitting and validating regression models
author: the polylearn authors
logo: book/static/logo.svg

# Give your repository's address, and each page links to it and each lesson gains launch buttons.
repository:
  url: ""
  branch: main
launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: https://mybinder.org
  jupyterhub_url: ""

only_build_toc_files: true
exclude_patterns: [".*", "**/.*"]

execute:
  execute_notebooks: cache  # "auto" would trust the stored outputs, which hold no explorers
  raise_on_error: true
  stderr_output: error
  timeout: 300

html:
  favicon: book/static/logo.svg
  home_page_in_navbar: false

parse:
  myst_enable_extensions: [amsmath, colon_fence, dollarmath, html_image]

sphinx:
  recursive_update: true
  config:
    # Set this to false to leave the exercises' solutions out of the book.
    polylearn_solutions: true

    # Jupyter Book's own list, less Thebe, which loads from another host. Add yours here.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx.ext.autodoc
      - polylearn.book
    mathjax_path: mathjax/tex-chtml.js
    nb_ipywidgets_js: {}
    myst_heading_anchors: 3
    myst_dmath_double_inline: true
    language: en
    autodoc_typehints: none
    autodoc_member_order: bysource
    add_module_names: false
    toc_object_entries_show_parents: hide
    html_show_copyright: false
    html_static_path: [book/static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []  # the sidebar has the search box already
      use_fullscreen_button: false
      back_to_top_button: false  # it would cover an explorer's readout
      logo:
        alt_text: ""
      extra_footer: The text is licensed under CC BY 4.0, and the code under the MIT licence.
