{% snapshot product_history %}
    -- A new row whenever any ancestor of a member or node changes, dated by the business date.
    -- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
    {{ config(
        unique_key=['level_name', 'node_id'],
        strategy='check',
        check_cols=[
            'lvl4_prodcat_uid', 'lvl5_prodcat_uid', 'lvl6_prodcat_id', 'lvl7_prodcat_id', 'lvl8_prodcat_id', 'top_prodcat_id'
        ],
        updated_at='business_dt',
    ) }}

    {{ ancestry('product', ref('known_items'), ref('known_product_nodes')) }}
{% endsnapshot %}
