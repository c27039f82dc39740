<block id="text">
  <say who=" Odile " id="greeting" voice="vo/odile_01" tags="calm,  slow">
    White   space
    folds.
  </say>
  <say>One <br/>  two<br/><BR></BR>three</say>
  <say>Salt &amp; tar &lt;3 &#x1F3EE; &#54620;<!-- unseen -->글</say>
  <say>In <![CDATA[<b>CDATA</b>   & out]]></say>
  <say>A&#160;&#160;hard space stays.</say>
</block>
