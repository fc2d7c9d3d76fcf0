# Python, Java and Maven for a machine that has none:
#   conda env create -f environment.yml && conda activate mlstrat-weka && pip install .
name: mlstrat-weka
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - openjdk=21
  - maven
