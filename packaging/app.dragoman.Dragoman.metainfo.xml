<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.dragoman.Dragoman</id>
  <name>Dragoman</name>
  <summary>Translate text and documents offline</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Dragoman authors</developer_name>
  <description>
    <p>Paste text and read its translation as you type, or drop a document and get it back with its formatting.
      The models run on your computer, and your text stays there.</p>
    <ul>
      <li>Office and OpenDocument files, EPUB, HTML, Markdown, subtitles, CSV, JSON, PO, XLIFF and PDF</li>
      <li>Doubtful sentences are marked</li>
      <li>Models side by side, with timing</li>
      <li>A local server for browser extensions and other programs</li>
    </ul>
  </description>
  <launchable type="desktop-id">dragoman.desktop</launchable>
  <provides>
    <binary>dragoman</binary>
    <binary>dragoman-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
