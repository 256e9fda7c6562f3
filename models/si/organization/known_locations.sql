-- Every location as tonight would leave it. One that a full file lacks is flagged as deleted, and keeps its parent.
{{ known_members('organization', ref('w_int_org_ds'), ref('known_organization_nodes'), stored('w_int_org_d')) }}
