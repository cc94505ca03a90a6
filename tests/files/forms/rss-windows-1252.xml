<?xml version="1.0" encoding="windows-1252"?>
<rss version="2.0"><channel><title>Wire</title>
<item><guid isPermaLink="false">1</guid><title>Café fire in Aldwick</title><description><![CDATA[“No one was hurt,” said chief Imber; damage is put at €40,000.]]></description><pubDate>2025-03-25</pubDate></item>
<item><guid isPermaLink="false">2</guid><title>Ferry aground</title><description><![CDATA[The "Maren Isle" hit rocks.
All 214 aboard are safe.]]></description><pubDate>2025-04-02</pubDate></item>
<item><guid isPermaLink="false">3</guid><title>1984</title><description><![CDATA[Zoë’s play opens – and sells out.]]></description><pubDate>2025-04-03</pubDate></item>
</channel></rss>
