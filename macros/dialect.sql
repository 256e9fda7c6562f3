{# The few expressions that engines spell differently. Each engine's own are in macros/engines. #}

{% macro numbers(count) %}{{ return(adapter.dispatch('numbers')(count)) }}{% endmacro %}

{# It may change with the engine's version. ops.batches.hash_check shows when it has. #}
{% macro quick_hash(text) %}{{ return(adapter.dispatch('quick_hash')(text)) }}{% endmacro %}

{# Values go in as text, so that decimals come back exact. #}
{% macro to_record(columns) %}{{ return(adapter.dispatch('to_record')(columns)) }}{% endmacro %}

{% macro from_record(record, column) %}{{ return(adapter.dispatch('from_record')(record, column)) }}{% endmacro %}

{# With each accent and its letter as one character. #}
{% macro composed(text) %}{{ return(adapter.dispatch('composed')(text)) }}{% endmacro %}

{% macro first_few(text) %}{{ return(adapter.dispatch('first_few')(text)) }}{% endmacro %}

{% macro before_run() %}{{ return(adapter.dispatch('before_run')() if execute else '') }}{% endmacro %}

{% macro after_run() %}{{ return(adapter.dispatch('after_run')() if execute else '') }}{% endmacro %}
