-- Each location's name in each language that has been sent, falling back to the primary one.
{{ translations('organization_tl', source('stg', 'w_int_org_d_tls'), ref('w_int_org_d'), 'org_desc') }}
