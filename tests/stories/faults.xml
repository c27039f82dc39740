<dialogue>
  <var name="gold" value="5"/>
  <block id="a">
    <say who="A">Fish & chips for {glod}</say>
    <say whom="A">한국어 {gold + 'x'}</say>
    <if test="gold < 3"><goto block="nowhere"/></if>
    <sai>Hello.</sai>
    <set var="gold" to="1.5"/>
  </block>
  <block id="a"/>
  <block/>
</dialogue>
