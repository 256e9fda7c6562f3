-- One row per version of each node above locations. A node gets a new version when any of its ancestors changes.
{{ node_dimension('organization', ref('organization_history'), ref('known_organization_nodes')) }}
