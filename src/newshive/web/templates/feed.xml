<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ urn }}:{{ path | urlencode }}</id>
  <title type="text">newshive: {{ title }}</title>
  <updated>{{ updated.isoformat() }}</updated>
  <author><name>newshive</name></author>
  <link href="{{ site }}"/>
  <link rel="self" href="{{ site }}{{ path[1:] }}"/>
  {% for entry in entries %}
  <entry>
    <id>{{ urn }}:{{ entry.id }}</id>
    <title type="text">{{ entry.title }}</title>
    <updated>{{ (entry.updated or updated).isoformat() }}</updated>
    <link href="{{ site }}{{ entry.path }}"/>
    <summary type="text">{{ entry.summary }}</summary>
  </entry>
  {% endfor %}
</feed>
