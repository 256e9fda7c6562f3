-- Every node above locations as tonight would leave it. One that is not sent keeps its parent, and moves with it.
{{ known_nodes('organization', ref('w_int_org_dhs'), stored('w_int_org_dh')) }}
