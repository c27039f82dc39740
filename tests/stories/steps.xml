<!-- S is single, P is parallel and T is passthrough. -->
<command name="T"/>
<command name="P" exec="parallel"/>
<function name="asked" returns="bool"/>
<var name="n" value="0"/>

<block id="table">
  <T/><say>S1</say><say>S2</say>
  <P/><P/><say>S3</say>
  <P/><T/><say>S4</say><say>S5</say>
  <T/><P/><say>S6</say>
  <T exec="single"/>
  <P/><goto block="carried"/>
</block>

<block id="carried">
  <set var="n" to="n + 1"/>
  <say exec="parallel">joins the step across a jump</say>
  <say if="false">never</say>
  <P/>
  <say if="asked()" once="true">n is {n}</say>
  <say exec="passthrough">a line with its options</say>
  <choice><option text="only"/></choice>
  <say exec="parallel">the last line can be read</say>
</block>

<block id="silent"><T/><P/></block>
<block id="empty"/>
