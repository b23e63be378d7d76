load_from:
  - python_module:
      module_name: procmine_dagster.definitions
      location_name: procmine
