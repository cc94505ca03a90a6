<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title>
<entry><id>1</id><title>Café fire in Aldwick</title><content>“No one was hurt,” said chief Imber; damage is put at €40,000.</content><updated>2025-03-25</updated></entry>
<entry><id>2</id><title>Ferry aground</title><content>The &quot;Maren Isle&quot; hit rocks.
All 214 aboard are safe.</content><updated>2025-04-02</updated></entry>
<entry><id>3</id><title>1984</title><content>Zoë’s play opens – and sells out.</content><updated>2025-04-03</updated></entry>
</feed>
