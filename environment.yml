# conda env create -f environment.yml && conda activate coro && coro start
name: coro
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.9,<4
  - pip
  - pip:
      # The course itself, and whatever else it needs.
      - -e .[live]
      # For `pytest`.
      - aiohttp>=3.11,<4
      - attrs>=23,<27
      - babel>=2.16,<3
      - filelock>=3.16,<5
      - marionette-driver>=3.4,<4
      - nbval>=0.11,<0.12
      - playwright>=1.50,<2
      - pydantic>=2.10,<3
      - pytest-xdist>=3.6,<4
      - ruff>=0.12,<1
      - uv>=0.8,<1
