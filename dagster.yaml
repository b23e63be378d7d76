# Read only by `dagster dev` in this folder, when DAGSTER_HOME is not set. It hands over to the instance in
# <home>/dagster, whose own dagster.yaml holds the settings, so runs show here and in `procmine ui` alike.
instance_class:
  module: procmine_dagster.orchestration.instance
  class: HomeInstance
telemetry:
  enabled: false
