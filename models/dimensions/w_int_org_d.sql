-- One row per version of each location. Its ancestors belong to the version; everything else is as last sent.
{{ member_dimension('organization', ref('organization_history'), ref('known_locations'), ref('w_int_org_dh')) }}
